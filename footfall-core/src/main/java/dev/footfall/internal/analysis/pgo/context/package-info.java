/**
 * Context-sensitive profiles for LLVM, once their counts have names: the tree of contexts, the
 * pre-inliner, and the trimming and nesting that follow. Where the order of work decides the
 * result, it is llvm-profgen's order.
 */
@NullMarked
package dev.footfall.internal.analysis.pgo.context;

import org.jspecify.annotations.NullMarked;
