/**
 * Branch samples without branch hardware: stop a thread, interpret ahead of it, and let it go.
 *
 * <p>A thread is traced only for the moment of a sample, because a traced thread behaves
 * differently: it is woken by signals that it ignores, and no debugger can attach to it. Where it
 * can be, it is stopped by a timer that fires only in user mode, so that no system call is cut.
 */
@NullMarked
package dev.footfall.internal.capture.branches;

import org.jspecify.annotations.NullMarked;
