/** Starts the process that is to be recorded, and knows when it is over. */
@NullMarked
package dev.footfall.internal.capture.process;

import org.jspecify.annotations.NullMarked;
