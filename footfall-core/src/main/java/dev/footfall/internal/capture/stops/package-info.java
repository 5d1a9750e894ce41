/**
 * Stops running threads for a moment, in proportion to their CPU time, so that their registers and
 * memory can be read as of one instant. {@link dev.footfall.internal.capture.stops.ThreadStops} is
 * the way in.
 *
 * <p>The kernel logs which thread is on each CPU. A thread of ours that is bound to a CPU wakes,
 * which preempts the one that ran there, traces that one, and has a timer stop it as soon as it is
 * in user mode again. So no system call is cut, and no cost grows with the number of threads.
 *
 * <p>A thread is traced only for that moment, because a traced thread behaves differently: it is
 * woken by signals that it ignores, and no debugger can attach to it.
 */
@NullMarked
package dev.footfall.internal.capture.stops;

import org.jspecify.annotations.NullMarked;
