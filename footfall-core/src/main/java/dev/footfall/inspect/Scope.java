package dev.footfall.inspect;

import dev.footfall.internal.model.SourceFrame;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place in the source. Immutable. */
public final class Scope {
  private final SourceFrame frame;

  Scope(SourceFrame frame) {
    this.frame = frame;
  }

  /** The function's demangled name, or {@code pkg.Class.method}. */
  public String function() {
    return frame.function();
  }

  /** The source file, if it is known. */
  public Optional<String> sourceFile() {
    return Optional.ofNullable(frame.file());
  }

  /** Counted from 1, or 0 if it is not known. */
  public int line() {
    return frame.line();
  }

  /** Whether this was inlined into the next scope out. */
  public boolean isInlined() {
    return frame.inlined();
  }

  /** Whether {@code other} is the same place, and inlined alike. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Scope scope && frame.equals(scope.frame);
  }

  /** Agrees with {@link #equals}. */
  @Override
  public int hashCode() {
    return frame.hashCode();
  }

  /** Its function, file and line, for people. */
  @Override
  public String toString() {
    return function() + sourceFile().map(file -> " (" + file + ":" + line() + ")").orElse("");
  }
}
