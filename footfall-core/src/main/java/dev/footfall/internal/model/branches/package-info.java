/** The branch model: how often code ran, by address and by source position. */
@NullMarked
package dev.footfall.internal.model.branches;

import org.jspecify.annotations.NullMarked;
