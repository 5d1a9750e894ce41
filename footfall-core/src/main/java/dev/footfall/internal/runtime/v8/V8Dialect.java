package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.jitdump.DumpDialect;
import dev.footfall.internal.jitdump.DumpHeader;
import dev.footfall.internal.jitdump.JitDump;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How V8 writes its dumps and names its code. */
final class V8Dialect implements DumpDialect {
  private static final int SIGNATURE = 0xdeadbeef;

  private static final List<String> KINDS =
      List.of("JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:");

  private static final String BUILTIN = "Builtin:";
  private static final String HANDLER = "BytecodeHandler:";
  private static final String SYMBOL = "Builtins_";

  /** Interpreted, baseline, Maglev and TurboFan code. */
  private static final String TIERS = "~^+*";

  @Override
  public boolean signed(DumpHeader header) {
    return header.signature() == SIGNATURE;
  }

  @Override
  public boolean named(String function) {
    return function.startsWith("JS:") || function.startsWith("LazyCompile:");
  }

  @Override
  public boolean addsElfHeader() {
    return true;
  }

  @Override
  public boolean padsWithZeros() {
    return true;
  }

  @Override
  public FileRestorer fileNamesIn(JitDump dump) {
    return new ScriptNames(dump, signed(dump.header()));
  }

  /**
   * Gives {@code JS:sum a.js:2:13} for {@code JS:*sum a.js:2:13}, and a builtin the name of its
   * symbol.
   */
  @Override
  public @Nullable String withoutTier(String function) {
    if (function.startsWith(BUILTIN)) {
      return SYMBOL.concat(function.substring(BUILTIN.length()));
    } else if (function.startsWith(HANDLER)) {
      String bytecode = function.substring(HANDLER.length()).replace(".", "");
      return String.join("", SYMBOL, bytecode.equals("Star0") ? "ShortStar" : bytecode, "Handler");
    }
    for (String kind : KINDS) {
      int end = function.startsWith(kind) ? endOfTier(function, kind.length()) : 0;
      if (end > kind.length()) {
        // Before "JS:", V8 named the same function by what had caused each compilation.
        boolean isFunction = !kind.equals("Script:") && !kind.equals("Eval:");
        return (isFunction ? "JS:" : kind) + function.substring(end);
      }
    }
    return null;
  }

  private static int endOfTier(String name, int start) {
    if (start == name.length() || TIERS.indexOf(name.charAt(start)) < 0) {
      return start;
    }
    // A quote marks code that is specialised for one closure.
    return name.startsWith("'", start + 1) ? start + 2 : start + 1;
  }
}
