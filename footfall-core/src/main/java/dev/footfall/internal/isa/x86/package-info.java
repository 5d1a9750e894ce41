/**
 * An x86-64 interpreter that runs ahead of a stopped thread, on copies of its state.
 *
 * <p>Every register and every byte of memory is either known or unknown, and whatever is known is
 * what the processor would compute. An instruction that reads anything unknown is <em>in
 * doubt</em>, and all that it writes is unknown. So are the results of an instruction that no
 * family here implements. Interpretation goes on until a branch or an address is in doubt.
 *
 * <p>An instruction is decoded once into an {@code Action}, by the first family that knows its
 * name. An action reads all its inputs before it writes.
 */
@NullMarked
package dev.footfall.internal.isa.x86;

import org.jspecify.annotations.NullMarked;
