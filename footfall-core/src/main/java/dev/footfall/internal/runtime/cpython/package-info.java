/**
 * CPython, read from outside.
 *
 * <p>Python frames lie outside the native stack and change within microseconds, so the kernel's
 * samples cannot hold them. {@code Snapshots} has threads stopped at the same rate, and each stop
 * stands in for one sample. {@code Weaver} places the frames among the native ones. For a sample in
 * the kernel, where no thread is stopped, {@code Recall} finds them from the sample's registers.
 */
@NullMarked
package dev.footfall.internal.runtime.cpython;

import org.jspecify.annotations.NullMarked;
