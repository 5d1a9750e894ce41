/** Decides what an output may replace, so that no command destroys a file that matters. */
@NullMarked
package dev.footfall.internal.output;

import org.jspecify.annotations.NullMarked;
