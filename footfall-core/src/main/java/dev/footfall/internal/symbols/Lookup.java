package dev.footfall.internal.symbols;

/** The outcome of looking for a file that a recording names. */
public sealed interface Lookup {
  /** The file, or a debug file that stands in for it. */
  record Found(Binary binary) implements Lookup {}

  /**
   * Nothing usable was found.
   *
   * @param reason one line with the file, the cause and the cure
   * @param rejected whether there was a file, but a damaged one or another build
   */
  record Missing(String reason, boolean rejected) implements Lookup {}
}
