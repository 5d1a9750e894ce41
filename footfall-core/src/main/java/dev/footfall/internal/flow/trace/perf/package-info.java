/** Finds the Intel PT streams of a perf.data, with their configuration and context switches. */
@NullMarked
package dev.footfall.internal.flow.trace.perf;

import org.jspecify.annotations.NullMarked;
