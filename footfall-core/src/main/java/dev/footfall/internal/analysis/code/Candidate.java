package dev.footfall.internal.analysis.code;

import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.model.code.FunctionInfo;
import dev.footfall.internal.runtime.LiveCodeCache.CompiledMethod;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function together with the memory that it lies in.
 *
 * @param compilation null unless it is a method in a running process's code cache
 */
public record Candidate(
    CodeSpace space, Function function, String file, @Nullable CompiledMethod compilation) {
  /** A function of which only the symbol is known, to be matched by name. */
  public static Candidate named(CodeSpace space, String symbol) {
    return new Candidate(space, new Function(symbol, 0, 0, Function.Origin.SYMBOL), "", null);
  }

  public String symbol() {
    return function.name();
  }

  String name() {
    String symbol = symbol();
    int version =
        function.origin() == Function.Origin.SYMBOL && !symbol.endsWith("@plt")
            ? symbol.indexOf('@')
            : -1;
    return Demangler.functionName(version > 0 ? symbol.substring(0, version) : symbol);
  }

  String signature() {
    return compilation == null
        ? Demangler.demangle(symbol())
        : symbol().concat(compilation.descriptor());
  }

  public FunctionInfo describe() {
    FunctionInfo.Compiled compiled = compilation == null ? null : compilation.version();
    return new FunctionInfo(
        name(), signature(), symbol(), function.address(), function.size(), file, compiled);
  }

  // Written out, because the generated methods cost tens of milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof Candidate that
        && that.space.equals(space)
        && that.function.equals(function)
        && that.file.equals(file)
        && Objects.equals(that.compilation, compilation);
  }

  @Override
  public int hashCode() {
    return function.hashCode();
  }
}
