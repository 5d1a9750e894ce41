package dev.footfall.internal.model.code;

import dev.footfall.inspect.Edge.Kind;

/** A way from the end of a block to the block at {@code target}. */
public record Edge(long target, Kind kind) {}
