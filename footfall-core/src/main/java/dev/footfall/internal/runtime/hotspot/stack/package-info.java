/**
 * Unwinds the frames of HotSpot, from sampled registers and a copy of the stack.
 *
 * <p>Generated code has no unwind tables. A compiled method that is waiting in a call has a frame
 * of a fixed size, and an interpreted one keeps a frame pointer. Everywhere else (prologues,
 * epilogues, stubs, adapters) the code is interpreted from the sampled registers until it leaves
 * its frame. All that depends on the processor is in a {@code Port}.
 */
@NullMarked
package dev.footfall.internal.runtime.hotspot.stack;

import org.jspecify.annotations.NullMarked;
