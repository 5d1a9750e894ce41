package dev.footfall.internal.model.branches;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Counts by source position, as compilers take them.
 *
 * @param functions hottest first, then by context and name
 * @param symbols every function of the binary in order of name, or empty if they are not listed
 */
public record SourceProfile(
    List<FunctionCounts> functions, Set<Trait> traits, List<String> symbols) {
  /** What a compiler must know to read the counts. */
  public enum Trait {
    /** Discriminators are LLVM's flow-sensitive ones. */
    FLOW_SENSITIVE,
    VTABLES,
    /** Positions are the numbers of pseudo-probes, and functions have checksums. */
    PROBES,
    /** A function comes once for each of its contexts, and nothing is inlined in it. */
    CONTEXTS,
    /** Attributes say which calls to inline. */
    PRE_INLINED,
    /** A binary format has the hashes of names. */
    HASHED_NAMES
  }

  public static SourceProfile of(
      Collection<FunctionCounts> functions, boolean flowSensitive, boolean hasVtables) {
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    if (flowSensitive) {
      traits.add(Trait.FLOW_SENSITIVE);
    }
    if (hasVtables) {
      traits.add(Trait.VTABLES);
    }
    return of(functions, traits);
  }

  public static SourceProfile of(Collection<FunctionCounts> functions, Set<Trait> traits) {
    List<FunctionCounts> sorted = new ArrayList<>(functions);
    sorted.sort(SourceProfile::compare);
    return new SourceProfile(sorted, traits, List.of());
  }

  public SourceProfile listing(List<String> allFunctions) {
    return new SourceProfile(functions, traits, allFunctions);
  }

  private static int compare(FunctionCounts a, FunctionCounts b) {
    int order = Long.compare(b.total(), a.total());
    order = order != 0 ? order : CallFrame.compare(a.context(), b.context());
    return order != 0 ? order : a.name().compareTo(b.name());
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public boolean flowSensitive() {
    return has(Trait.FLOW_SENSITIVE);
  }

  public boolean hasVtables() {
    return has(Trait.VTABLES);
  }

  public CountSummary summary() {
    return has(Trait.CONTEXTS) ? CountSummary.ofContexts(functions) : CountSummary.of(functions);
  }

  /** Visits every function and every inlined copy. */
  public void forEachInstance(Consumer<FunctionCounts> action) {
    for (FunctionCounts function : functions) {
      function.forEachInstance(action);
    }
  }
}
