package dev.footfall.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * One level of what an address is in the source. An address in inlined code has several.
 *
 * @param function the name as the code object has it, so mangled if it is C++ or Rust
 * @param file null if unknown
 * @param line 0 if unknown
 * @param inlined whether this level was inlined into the next one out
 */
public record SourceFrame(String function, @Nullable String file, int line, boolean inlined) {
  /** A function that is known by its name alone. */
  public static SourceFrame named(String function) {
    return new SourceFrame(function, null, 0, false);
  }
}
