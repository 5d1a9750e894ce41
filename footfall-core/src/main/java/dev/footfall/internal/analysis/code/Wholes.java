package dev.footfall.internal.analysis.code;

import dev.footfall.FootfallException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the function that a part such as {@code parse.cold} was split off. */
final class Wholes {
  private final Supplier<List<Candidate>> functions;
  private final Map<String, List<Candidate>> bySymbol = new HashMap<>();

  Wholes(Supplier<List<Candidate>> functions) {
    this.functions = functions;
  }

  /** Null if the candidate is no part, or if no function of its name branches into it. */
  @Nullable Candidate wholeOf(Candidate part) {
    String wholeName = part.function().wholeName();
    if (wholeName.equals(part.symbol())) {
      return null;
    }
    if (bySymbol.isEmpty()) {
      for (Candidate function : functions.get()) {
        bySymbol.computeIfAbsent(function.symbol(), _ -> new ArrayList<>(1)).add(function);
      }
    }
    for (Candidate whole : bySymbol.getOrDefault(wholeName, List.of())) {
      if (whole.space().equals(part.space()) && leadsTo(whole, part)) {
        return whole;
      }
    }
    return null;
  }

  private static boolean leadsTo(Candidate whole, Candidate part) {
    try {
      return whole.space().graphOf(whole.function()).partAt(part.function().address()) != null;
    } catch (FootfallException unreadable) {
      return false;
    }
  }
}
