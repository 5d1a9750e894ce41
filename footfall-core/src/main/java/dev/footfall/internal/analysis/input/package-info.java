/**
 * Opens what a user names as an input. {@link dev.footfall.internal.analysis.input.Input} undoes
 * compression, and {@link dev.footfall.internal.analysis.input.InputKind} lists the formats.
 */
@NullMarked
package dev.footfall.internal.analysis.input;

import org.jspecify.annotations.NullMarked;
