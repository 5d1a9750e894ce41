/**
 * Counts and times hits inside the kernel, with small BPF programs, so that no sample is needed.
 */
@NullMarked
package dev.footfall.internal.probe.bpf;

import org.jspecify.annotations.NullMarked;
