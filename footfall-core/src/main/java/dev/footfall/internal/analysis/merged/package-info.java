/**
 * The value that {@code merge} makes of a fleet's profiles, and its file. A {@link
 * dev.footfall.internal.analysis.merged.Merge} is a few parts, each the sum of some sources.
 */
@NullMarked
package dev.footfall.internal.analysis.merged;

import org.jspecify.annotations.NullMarked;
