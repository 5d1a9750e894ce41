/**
 * Turns inputs into counts of branches and ranges. {@link
 * dev.footfall.internal.analysis.pgo.counting.CountReader} does that for one binary, and {@link
 * dev.footfall.internal.analysis.pgo.counting.BuildCounting} for all that a merge meets.
 */
@NullMarked
package dev.footfall.internal.analysis.pgo.counting;

import org.jspecify.annotations.NullMarked;
