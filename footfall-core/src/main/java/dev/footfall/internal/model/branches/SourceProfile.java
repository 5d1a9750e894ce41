package dev.footfall.internal.model.branches;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/**
 * Counts by source position, as compilers take them.
 *
 * @param functions hottest first, then by name
 * @param flowSensitive whether discriminators are LLVM's flow-sensitive ones
 */
public record SourceProfile(
    List<FunctionCounts> functions, boolean flowSensitive, boolean hasVtables) {
  public static SourceProfile of(
      Collection<FunctionCounts> functions, boolean flowSensitive, boolean hasVtables) {
    List<FunctionCounts> sorted = new ArrayList<>(functions);
    sorted.sort((a, b) ->
        a.total() != b.total() ? Long.compare(b.total(), a.total()) : a.name().compareTo(b.name()));
    return new SourceProfile(sorted, flowSensitive, hasVtables);
  }

  /** Visits every function and every inlined copy. */
  public void forEachInstance(Consumer<FunctionCounts> action) {
    for (FunctionCounts function : functions) {
      function.forEachInstance(action);
    }
  }
}
