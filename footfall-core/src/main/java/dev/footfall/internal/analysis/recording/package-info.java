/**
 * Opens a recording with the history of its processes, and chooses among its events and samples.
 */
@NullMarked
package dev.footfall.internal.analysis.recording;

import org.jspecify.annotations.NullMarked;
