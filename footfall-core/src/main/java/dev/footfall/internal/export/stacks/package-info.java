/** Writes stack profiles, and comparisons of them. */
@NullMarked
package dev.footfall.internal.export.stacks;

import org.jspecify.annotations.NullMarked;
