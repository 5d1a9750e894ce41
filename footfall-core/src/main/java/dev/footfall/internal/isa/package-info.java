/**
 * Instruction sets: how long an instruction is, where control goes after it, and its text. Start at
 * {@link dev.footfall.internal.isa.Isa}.
 */
@NullMarked
package dev.footfall.internal.isa;

import org.jspecify.annotations.NullMarked;
