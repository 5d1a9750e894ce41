package dev.footfall.internal.model;

/** A thread, under the name that it had at some time. */
public record ThreadLabel(int pid, int tid, String command) {}
