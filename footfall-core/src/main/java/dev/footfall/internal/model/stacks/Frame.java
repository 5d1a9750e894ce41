package dev.footfall.internal.model.stacks;

import dev.footfall.internal.diagnostics.Text;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One level of a stack, as it is shown.
 *
 * @param function demangled, unless the user chose otherwise; a placeholder if it has no name
 * @param symbol the name as the code has it, or null if it has none
 * @param line 0 if unknown
 * @param startLine the line at which the function starts; 0 if unknown
 * @param interpreted whether an interpreter ran it
 * @param language as {@code --language} spells it
 */
public record Frame(
    String function,
    @Nullable String symbol,
    @Nullable String sourceFile,
    int line,
    boolean inlined,
    int startLine,
    boolean interpreted,
    String language) {
  /** The language of machine code that is no runtime's, such as C's or Rust's. */
  public static final String NATIVE = "native";

  public static final String KERNEL = "kernel";

  /** The language of a frame that is no code, such as a wait's reason or an allocated class. */
  public static final String NO_CODE = "";

  /**
   * Ends the name of an interpreted function where tiers are kept apart, as async-profiler's do.
   */
  public static final String INTERPRETED = "_[0]";

  /** Compiled code, which counts as native until the runtimes have been asked. */
  public Frame(
      String function,
      @Nullable String symbol,
      @Nullable String sourceFile,
      int line,
      boolean inlined,
      int startLine) {
    this(function, symbol, sourceFile, line, inlined, startLine, false, NATIVE);
  }

  /** A level whose function's first line is unknown. */
  public Frame(
      String function,
      @Nullable String symbol,
      @Nullable String sourceFile,
      int line,
      boolean inlined) {
    this(function, symbol, sourceFile, line, inlined, 0);
  }

  public Frame asInterpreted() {
    return new Frame(function, symbol, sourceFile, line, inlined, startLine, true, language);
  }

  public Frame notInlined() {
    return new Frame(function, symbol, sourceFile, line, false, startLine, interpreted, language);
  }

  public Frame inLanguage(String known) {
    return new Frame(function, symbol, sourceFile, line, inlined, startLine, interpreted, known);
  }

  public Frame withTierInName() {
    String name = interpreted ? function + INTERPRETED : function;
    return new Frame(name, symbol, sourceFile, line, inlined, startLine, interpreted, language);
  }

  /** {@code file:line} with the file's last part only, or null. */
  public @Nullable String shortPosition() {
    return sourceFile == null ? null : Text.baseName(sourceFile) + ":" + line;
  }

  // Written out, because the generated methods are slow until they are compiled.
  @Override
  public boolean equals(Object other) {
    return other instanceof Frame that
        && that.line == line
        && that.startLine == startLine
        && that.inlined == inlined
        && that.interpreted == interpreted
        && that.function.equals(function)
        && Objects.equals(that.symbol, symbol)
        && Objects.equals(that.sourceFile, sourceFile)
        && that.language.equals(language);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * function.hashCode() + Objects.hashCode(sourceFile)) + line;
  }
}
