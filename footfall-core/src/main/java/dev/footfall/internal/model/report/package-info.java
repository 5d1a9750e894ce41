/** Profiles as they are shown: with their remarks and code, or side by side. */
@NullMarked
package dev.footfall.internal.model.report;

import org.jspecify.annotations.NullMarked;
