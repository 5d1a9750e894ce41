/** Charges counts to the lines or pseudo-probes that LLVM looks up, by llvm-profgen's rules. */
@NullMarked
package dev.footfall.internal.analysis.pgo.llvm;

import org.jspecify.annotations.NullMarked;
