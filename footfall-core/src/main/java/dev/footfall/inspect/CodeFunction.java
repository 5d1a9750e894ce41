package dev.footfall.inspect;

import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.model.code.FunctionInfo;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A function that a {@link CodeInspector} knows. Immutable. */
public final class CodeFunction {
  private final Candidate candidate;
  private final FunctionInfo info;

  CodeFunction(Candidate candidate) {
    this.candidate = candidate;
    info = candidate.describe();
  }

  /** Its demangled name without parameters, or {@code pkg.Class.method}. */
  public String name() {
    return info.name();
  }

  /** Its demangled name with parameters, or a Java method's name and descriptor. */
  public String signature() {
    return info.signature();
  }

  /** Its name as its file or its JIT spells it. */
  public String symbol() {
    return info.symbol();
  }

  /** The address of its first byte. */
  public long address() {
    return info.address();
  }

  /** Its size in bytes, without any part that was split off it. */
  public long size() {
    return info.size();
  }

  /** The file that it lies in, or a description such as {@code [java]}. */
  public String file() {
    return info.file();
  }

  /**
   * For a Java method, HotSpot's tier: 1 to 3 for C1, 4 for C2, 0 for a native method's wrapper.
   */
  public OptionalInt tier() {
    FunctionInfo.Compiled compilation = info.compilation();
    return compilation == null ? OptionalInt.empty() : OptionalInt.of(compilation.tier());
  }

  /**
   * False for a version of a Java method that had been replaced or invalidated when it was found.
   */
  public boolean isLive() {
    FunctionInfo.Compiled compilation = info.compilation();
    return compilation == null || compilation.live();
  }

  /** Whether {@code other} describes the same code under the same name. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CodeFunction function && info.equals(function.info);
  }

  /** Agrees with {@link #equals}. */
  @Override
  public int hashCode() {
    return info.hashCode();
  }

  /** Its signature, address and tier, for people. */
  @Override
  public String toString() {
    return info.describe();
  }

  Candidate candidate() {
    return candidate;
  }
}
