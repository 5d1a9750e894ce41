package dev.footfall.internal.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One level of what an address is in the source. An address in inlined code has several.
 *
 * @param function the name as the code object has it, so mangled if it is C++ or Rust
 * @param file null if unknown
 * @param line 0 if unknown
 * @param inlined whether this level was inlined into the next one out
 * @param startLine the line at which the function starts; 0 if unknown
 * @param interpreted whether an interpreter ran it, so that it has no machine code of its own
 */
public record SourceFrame(
    String function,
    @Nullable String file,
    int line,
    boolean inlined,
    int startLine,
    boolean interpreted) {
  /** A level of compiled code. */
  public SourceFrame(
      String function, @Nullable String file, int line, boolean inlined, int startLine) {
    this(function, file, line, inlined, startLine, false);
  }

  /** A level whose function's first line is unknown. */
  public SourceFrame(String function, @Nullable String file, int line, boolean inlined) {
    this(function, file, line, inlined, 0);
  }

  /** A function that is known by its name alone. */
  public static SourceFrame named(String function) {
    return new SourceFrame(function, null, 0, false);
  }

  public SourceFrame asInterpreted() {
    return new SourceFrame(function, file, line, inlined, startLine, true);
  }

  // Written out, because the generated methods are slow until they are compiled.
  @Override
  public boolean equals(Object other) {
    return other instanceof SourceFrame that
        && that.line == line
        && that.startLine == startLine
        && that.inlined == inlined
        && that.interpreted == interpreted
        && that.function.equals(function)
        && Objects.equals(that.file, file);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * function.hashCode() + Objects.hashCode(file)) + line;
  }
}
