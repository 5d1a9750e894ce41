/** Spreads independent work over threads without changing its result. */
@NullMarked
package dev.footfall.internal.parallel;

import org.jspecify.annotations.NullMarked;
