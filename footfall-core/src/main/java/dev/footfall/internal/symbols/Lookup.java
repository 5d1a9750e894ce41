package dev.footfall.internal.symbols;

/** The outcome of looking for a file that a recording names. */
public sealed interface Lookup {
  /** The file, or a debug file that stands in for it. */
  record Found(Binary binary) implements Lookup {}

  /** Nothing usable was found. {@code reason} is one line with the file, the cause and the cure. */
  record Missing(String reason) implements Lookup {}
}
