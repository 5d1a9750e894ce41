package dev.footfall.internal.jitdump;

import java.util.List;

/** What can be read from the names that JITs give their code. */
public final class JitName {
  private static final List<String> V8_KINDS =
      List.of("JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:");

  /** Interpreted, baseline, Maglev and TurboFan code. */
  private static final String V8_TIERS = "~^+*";

  private static final List<String> TIER_PREFIXES =
      List.of("Interpreter: ", "Baseline: ", "Ion: ", "JSC-Baseline: ", "JSC-DFG: ", "JSC-FTL: ");

  private static final List<String> TIER_SUFFIXES =
      List.of(
          "-liftoff",
          "-turbofan",
          "[PreJIT]",
          "[ReadyToRun]",
          "[MinOptJitted]",
          "[QuickJitted]",
          "[Optimized]",
          "[OptimizedTier1]",
          "[OptimizedTier1OSR]",
          "[InstrumentedTier]",
          "[InstrumentedTierOptimized]");

  private JitName() {}

  /**
   * The name without the mark by which V8, SpiderMonkey, JavaScriptCore or .NET tell a tier, so
   * {@code JS:sum a.js:2:13} for {@code JS:*sum a.js:2:13}.
   */
  public static String withoutTier(String name) {
    if (name.indexOf(':') < 0 && name.indexOf('-') < 0 && !name.endsWith("]")) {
      return name;
    }
    for (String kind : V8_KINDS) {
      if (name.startsWith(kind)) {
        int end = endOfV8Tier(name, kind.length());
        if (end > kind.length()) {
          // Before "JS:", V8 named the same function by what had caused each compilation.
          boolean function = !kind.equals("Script:") && !kind.equals("Eval:");
          return (function ? "JS:" : kind) + name.substring(end);
        }
      }
    }
    for (String prefix : TIER_PREFIXES) {
      if (name.startsWith(prefix)) {
        return name.substring(prefix.length());
      }
    }
    for (String suffix : TIER_SUFFIXES) {
      if (name.endsWith(suffix)) {
        return name.substring(0, name.length() - suffix.length());
      }
    }
    return name;
  }

  /** Whether it reads like {@code Ljava/lang/String;hashCode()I}, as the JVMTI agents write. */
  static boolean isJvmDescriptor(String name) {
    int classEnd = name.indexOf(';');
    return name.startsWith("L") && classEnd > 0 && name.indexOf('(') > classEnd;
  }

  private static int endOfV8Tier(String name, int start) {
    if (start == name.length() || V8_TIERS.indexOf(name.charAt(start)) < 0) {
      return start;
    }
    // A quote marks code that is specialised for one closure.
    return name.startsWith("'", start + 1) ? start + 2 : start + 1;
  }
}
