/**
 * Control-flow graphs of functions, found by following branches. Start at {@link
 * dev.footfall.internal.flow.graph.CodeSpace#graphOf}.
 */
@NullMarked
package dev.footfall.internal.flow.graph;

import org.jspecify.annotations.NullMarked;
