package dev.footfall.internal.image;

/** A part of a mapping that was visible at {@code [start, end)} during {@code [from, until)}. */
record Piece(Mapping mapping, long start, long end, long from, long until) {}
