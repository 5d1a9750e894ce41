/**
 * The event {@code wall}: every thread's whole life.
 *
 * <p>The kernel's switch records give the exact length of each wait, and {@code /proc} the stack of
 * a thread that is blocked. {@link dev.footfall.internal.capture.wall.Life} joins the two, and
 * {@link dev.footfall.internal.capture.wall.WallSource} decides whose stack is read when.
 */
@NullMarked
package dev.footfall.internal.capture.wall;

import org.jspecify.annotations.NullMarked;
