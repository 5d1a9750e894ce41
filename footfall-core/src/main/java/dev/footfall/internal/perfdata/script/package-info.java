/**
 * Reads the text that {@code perf script} and {@code perf report -D} print. {@link
 * dev.footfall.internal.perfdata.script.PerfScript} is the way in.
 */
@NullMarked
package dev.footfall.internal.perfdata.script;

import org.jspecify.annotations.NullMarked;
