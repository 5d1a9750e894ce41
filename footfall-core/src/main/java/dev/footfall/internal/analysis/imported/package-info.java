/**
 * Reads profiles that other tools have already named. Each reader fills an {@link
 * dev.footfall.internal.analysis.imported.ImportedSamples}, and neither selects nor counts.
 */
@NullMarked
package dev.footfall.internal.analysis.imported;

import org.jspecify.annotations.NullMarked;
