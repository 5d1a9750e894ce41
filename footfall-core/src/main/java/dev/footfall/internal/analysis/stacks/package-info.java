/** Counts samples by stack, and makes a named profile of the counts. */
@NullMarked
package dev.footfall.internal.analysis.stacks;

import org.jspecify.annotations.NullMarked;
