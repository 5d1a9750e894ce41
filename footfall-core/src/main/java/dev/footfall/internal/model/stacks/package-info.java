/** The stack model: named stacks with their weights, and the tables and trees made from them. */
@NullMarked
package dev.footfall.internal.model.stacks;

import org.jspecify.annotations.NullMarked;
