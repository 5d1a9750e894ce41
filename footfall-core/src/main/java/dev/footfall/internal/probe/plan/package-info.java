/**
 * From what a user names to the instructions to probe, and the kernel's definitions for them. This
 * reads only the binary: it needs no privilege, and works for another processor's code.
 */
@NullMarked
package dev.footfall.internal.probe.plan;

import org.jspecify.annotations.NullMarked;
