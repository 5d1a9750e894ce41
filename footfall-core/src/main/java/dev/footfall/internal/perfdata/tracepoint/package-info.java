/** Prints a tracepoint's raw data as the {@code print fmt} line of its format says. */
@NullMarked
package dev.footfall.internal.perfdata.tracepoint;

import org.jspecify.annotations.NullMarked;
