/**
 * CPython, read from outside.
 *
 * <p>Python frames lie outside the native stack and change within microseconds, so the kernel's
 * samples cannot hold them. {@code GlancedStacks} reads them just after each sample, before the
 * thread runs on. While that often fails, {@code Fallback} has threads stopped, and a stop stands
 * in for some samples. {@code Weaver} places the frames among the native ones. For a sample with
 * neither, {@code Recall} finds them from its registers.
 */
@NullMarked
package dev.footfall.internal.runtime.cpython;

import org.jspecify.annotations.NullMarked;
