package dev.footfall.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * What a runtime calls a thread from some moment on, until the kernel hears of another name.
 *
 * @param pool what it is called together with its like, if its name does not tell
 */
public record GivenName(int tid, long moment, String name, @Nullable String pool) {}
