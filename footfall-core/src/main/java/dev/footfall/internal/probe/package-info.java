/**
 * Places a plan's probes in the kernel, records their hits and removes them again.
 *
 * <p>Probes are defined in tracefs and opened as tracepoints. The uprobe PMU would need no
 * definition, but cannot read memory, and makes a target's {@code fork} fail if it is inherited.
 */
@NullMarked
package dev.footfall.internal.probe;

import org.jspecify.annotations.NullMarked;
