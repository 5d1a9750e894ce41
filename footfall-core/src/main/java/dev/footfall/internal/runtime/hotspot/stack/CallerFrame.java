package dev.footfall.internal.runtime.hotspot.stack;

/** The registers with which a frame's caller goes on. */
public record CallerFrame(long pc, long sp, long fp) {}
