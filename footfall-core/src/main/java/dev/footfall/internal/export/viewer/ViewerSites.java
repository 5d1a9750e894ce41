package dev.footfall.internal.export.viewer;

import dev.footfall.internal.model.report.CodeSite;
import dev.footfall.internal.model.report.HotFunction;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Numbers the sampled instructions of a page's listings from 1. Samples carry these numbers, so the
 * page works out the shares in the code for whatever is selected.
 */
final class ViewerSites {
  private final Map<CodeSite, Integer> bySite = new HashMap<>();
  private final List<Map<Long, Integer>> byFunctionAndAddress = new ArrayList<>();

  ViewerSites(List<HotFunction> functions) {
    int count = 0;
    for (HotFunction function : functions) {
      Map<Long, Integer> numbers = new HashMap<>();
      for (long address : new TreeSet<>(function.shares().keySet())) {
        numbers.put(address, ++count);
      }
      function
          .instructions()
          .forEach((site, address) -> bySite.put(site, numbers.getOrDefault(address, 0)));
      byFunctionAndAddress.add(numbers);
    }
  }

  /** 0 for an instruction with no samples. */
  int of(int function, long address) {
    return byFunctionAndAddress.get(function).getOrDefault(address, 0);
  }

  /** The site of each stack, or 0 if it ends in no listing. */
  int[] ofStacks(StackProfile profile) {
    int[] ofStack = new int[profile.stackCount()];
    if (!bySite.isEmpty()) {
      int[] ofLocation = new int[profile.locations().size()];
      Arrays.setAll(
          ofLocation, i -> bySite.getOrDefault(CodeSite.of(profile.locations().get(i)), 0));
      Arrays.setAll(ofStack, stack -> ofLocation[CodeSite.lastRunIn(profile, stack)]);
    }
    return ofStack;
  }
}
