/**
 * V8, as node embeds it. Its layouts come from the {@code v8dbg_} symbols, which stripping leaves,
 * and its frames are linked by frame pointers.
 *
 * <p>A sample is read when the collector may have moved things, so nothing is named by an address
 * alone. An interpreted or baseline frame is found by its closure, its feedback vector or a search,
 * and is named if the function has the sampled bytecode or the thread is still in that call.
 * Optimized code is found by its header, and is named if the frame's closure is of that function or
 * its return address follows a call.
 */
@NullMarked
package dev.footfall.internal.runtime.v8;

import org.jspecify.annotations.NullMarked;
