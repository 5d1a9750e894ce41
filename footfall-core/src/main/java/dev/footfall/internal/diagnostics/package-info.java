/** What a job tells its user besides its result. */
@NullMarked
package dev.footfall.internal.diagnostics;

import org.jspecify.annotations.NullMarked;
