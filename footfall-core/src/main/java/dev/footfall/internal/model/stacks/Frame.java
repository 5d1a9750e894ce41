package dev.footfall.internal.model.stacks;

import dev.footfall.internal.diagnostics.Text;
import org.jspecify.annotations.Nullable;

/**
 * One level of a stack, as it is shown.
 *
 * @param function demangled, unless the user chose otherwise; a placeholder if it has no name
 * @param symbol the name as the code has it, or null if it has none
 * @param line 0 if unknown
 * @param startLine the line at which the function starts; 0 if unknown
 */
public record Frame(
    String function,
    @Nullable String symbol,
    @Nullable String sourceFile,
    int line,
    boolean inlined,
    int startLine) {
  /** A level whose function's first line is unknown. */
  public Frame(
      String function,
      @Nullable String symbol,
      @Nullable String sourceFile,
      int line,
      boolean inlined) {
    this(function, symbol, sourceFile, line, inlined, 0);
  }

  /** {@code file:line} with the file's last part only, or null. */
  public @Nullable String shortPosition() {
    return sourceFile == null ? null : Text.baseName(sourceFile) + ":" + line;
  }
}
