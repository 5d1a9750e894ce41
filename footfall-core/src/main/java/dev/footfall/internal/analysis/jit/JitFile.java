package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.bytes.Bytes;

/** A dump or perf map, and the recorded id of the process that wrote it. */
public record JitFile(int pid, Bytes content) {}
