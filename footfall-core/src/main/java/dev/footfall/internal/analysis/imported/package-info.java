/**
 * Reads profiles that other tools have already named: perf script text, folded stacks and pprof.
 */
@NullMarked
package dev.footfall.internal.analysis.imported;

import org.jspecify.annotations.NullMarked;
