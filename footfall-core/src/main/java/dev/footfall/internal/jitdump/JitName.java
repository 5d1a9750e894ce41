package dev.footfall.internal.jitdump;

import java.util.List;

/** What can be read from the names that JITs give their code. */
public final class JitName {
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
   * The name without the mark that tells its tier: that of a dialect, or of SpiderMonkey,
   * JavaScriptCore or .NET, of which footfall knows nothing else.
   */
  public static String withoutTier(String name, List<DumpDialect> dialects) {
    for (DumpDialect dialect : dialects) {
      String plain = dialect.withoutTier(name);
      if (plain != null) {
        return plain;
      }
    }
    if (name.indexOf(':') < 0 && name.indexOf('-') < 0 && !name.endsWith("]")) {
      return name;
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
}
