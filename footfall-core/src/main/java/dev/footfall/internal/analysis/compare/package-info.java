/**
 * Compares runs of a program: did the same work get more costly, and where? The method is in {@code
 * docs/diff.md}.
 */
@NullMarked
package dev.footfall.internal.analysis.compare;

import org.jspecify.annotations.NullMarked;
