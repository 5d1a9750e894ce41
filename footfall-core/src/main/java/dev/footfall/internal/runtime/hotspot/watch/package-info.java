/**
 * Copies from running JVMs what their samples will need, while a recording is made.
 *
 * <p>Where stacks are unwound while recording, the code or method of each frame is copied once, and
 * again only when {@code Reuse} allows that it has gone. Across such a change, code that was seen
 * both before and after keeps its name, and code that is first seen loses the samples of one round.
 * After a JVM has exited, its {@code hsperfdata} file still has the final counts.
 *
 * <p>With {@code --call-graph dwarf} or {@code fp} nothing is unwound yet. Each word of a sampled
 * stack that points into the code cache then names a blob worth keeping, and may be the return
 * address of an interpreted frame. That finds a little too much, and needs no unwind tables.
 */
@NullMarked
package dev.footfall.internal.runtime.hotspot.watch;

import org.jspecify.annotations.NullMarked;
