package dev.footfall.internal.runtime;

import dev.footfall.CostKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the names begin of the functions and threads in which a runtime compiles and collects. */
public record CostKinds(List<String> compiler, List<String> collector) {
  /** Null for any other name. */
  public @Nullable CostKind of(String name) {
    if (startsWithAny(name, compiler)) {
      return CostKind.COMPILER;
    }
    return startsWithAny(name, collector) ? CostKind.COLLECTOR : null;
  }

  private static boolean startsWithAny(String name, List<String> starts) {
    for (String start : starts) {
      if (name.startsWith(start)) {
        return true;
      }
    }
    return false;
  }
}
