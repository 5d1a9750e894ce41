/**
 * Copies from running JVMs what their samples will need, while a recording is made.
 *
 * <p>Stacks are not unwound here. Each word of a sampled stack that points into the code cache
 * names a blob worth keeping, and may be the return address of an interpreted frame with a method.
 * That finds a little too much, and needs no unwind tables for the native frames in between.
 */
@NullMarked
package dev.footfall.internal.runtime.hotspot.watch;

import org.jspecify.annotations.NullMarked;
