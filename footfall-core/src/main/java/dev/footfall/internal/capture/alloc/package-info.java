/**
 * The event {@code alloc}. Breakpoints in a runtime's allocator see the objects that do not fit in
 * a thread's buffer. {@code BufferWeights} says how many bytes each stands for, {@code Shutter}
 * keeps the breakpoints off for as long as the cost demands, and {@code Calibration} holds the
 * estimate for those times to the process's own count.
 */
@NullMarked
package dev.footfall.internal.capture.alloc;

import org.jspecify.annotations.NullMarked;
