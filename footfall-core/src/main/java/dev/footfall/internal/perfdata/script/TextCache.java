package dev.footfall.internal.perfdata.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Parses each distinct piece of text once. Meeting one again allocates nothing. */
final class TextCache<T> {
  /** It is comparable so that a map stays quick when hashes collide. */
  private static final class Piece implements Comparable<Piece> {
    byte[] bytes = {};
    int from;
    int to;
    int hash;

    Piece set(byte[] newBytes, int newFrom, int newTo) {
      bytes = newBytes;
      from = newFrom;
      to = newTo;
      // A frame's address comes first, and tells nearly all frames apart.
      int sum = newTo - newFrom;
      for (int at = newFrom, end = Math.min(newTo, newFrom + HASHED); at < end; at++) {
        sum = 31 * sum + newBytes[at];
      }
      hash = sum;
      return this;
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Piece that
          && Arrays.equals(bytes, from, to, that.bytes, that.from, that.to);
    }

    @Override
    public int compareTo(Piece that) {
      return Arrays.compare(bytes, from, to, that.bytes, that.from, that.to);
    }
  }

  private static final int HASHED = 24;

  private final Function<String, T> parser;
  private final Map<Piece, T> parsed = new HashMap<>();
  private final Piece sought = new Piece();

  TextCache(Function<String, T> parser) {
    this.parser = parser;
  }

  T get(byte[] text, int from, int to) {
    T value = parsed.get(sought.set(text, from, to));
    if (value == null) {
      value = parser.apply(new String(text, from, to - from, UTF_8));
      parsed.put(new Piece().set(Arrays.copyOfRange(text, from, to), 0, to - from), value);
    }
    return value;
  }
}
