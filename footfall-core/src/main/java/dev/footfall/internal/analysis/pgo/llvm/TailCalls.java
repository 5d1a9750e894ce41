package dev.footfall.internal.analysis.pgo.llvm;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.analysis.pgo.llvm.ProbedFunctions.Function;
import dev.footfall.internal.analysis.pgo.llvm.ProbedFunctions.Part;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts back the callers that left the stack by a tail call. Where a call is followed by a function
 * that it was never seen to call, and the sampled tail calls lead there in just one way, that way
 * was taken.
 */
final class TailCalls {
  private static final long[] NONE = {};

  /** A call or a tail call, and one function that it reached. */
  private record Hop(long address, Function callee) {
    // Written out, because the generated methods are slow until they are compiled.
    @Override
    public boolean equals(Object other) {
      return other instanceof Hop that && that.address == address && that.callee.equals(callee);
    }

    @Override
    public int hashCode() {
      return 31 * Long.hashCode(address) + callee.hashCode();
    }
  }

  private final ProbedFunctions code;
  private final LongObjectHashMap<Set<Hop>> calls = new LongObjectHashMap<>();
  private final Map<Function, Set<Hop>> jumps = new HashMap<>();
  private final Set<Function> jumpedTo = new HashSet<>();
  private final Map<Hop, long[]> inferred = new HashMap<>();

  TailCalls(ProbedFunctions code, CodeMap instructions, PairCounts branches) {
    this.code = code;
    branches.forEach((from, to, _) -> {
      Part source = code.partAt(from);
      Part target = code.partAt(to);
      if (source != null && target != null) {
        add(instructions.flowAt(from), source, new Hop(from, target.function()));
      }
    });
  }

  private void add(Flow flow, Part source, Hop hop) {
    if (flow == Flow.CALL || flow == Flow.INDIRECT_CALL) {
      calls.putIfAbsent(hop.address, new LinkedHashSet<>());
      calls.get(hop.address).add(hop);
    } else if ((flow == Flow.JUMP || flow == Flow.INDIRECT_JUMP)
        && !hop.callee.equals(source.function())) {
      jumps.computeIfAbsent(source.function(), _ -> new LinkedHashSet<>()).add(hop);
      jumpedTo.add(hop.callee);
    }
  }

  /** A context's calls with the tail calls between them, up to the code at {@code leaf}. */
  long[] complete(long[] context, long leaf) {
    LongArrayList whole = new LongArrayList(context.length);
    for (int i = 0; i < context.length; i++) {
      whole.add(context[i]);
      Function next = code.functionAt(i + 1 < context.length ? context[i + 1] : leaf);
      if (next != null && jumpedTo.contains(next)) {
        whole.add(inferred.computeIfAbsent(new Hop(context[i], next), this::infer));
      }
    }
    return whole.toArray();
  }

  private long[] infer(Hop gap) {
    Set<Hop> choices = calls.getOrDefault(gap.address, Set.of());
    if (choices.contains(gap)) {
      return NONE;
    }
    Set<Function> passed = new HashSet<>();
    List<Hop> way = new ArrayList<>();
    while (!passed.contains(gap.callee)) {
      Hop only = onlyHopTowards(gap.callee, choices, passed);
      if (only == null) {
        return NONE;
      }
      way.add(only);
      passed.add(only.callee);
      choices = jumps.getOrDefault(only.callee, Set.of());
    }
    return way.stream().skip(1).mapToLong(Hop::address).toArray();
  }

  private @Nullable Hop onlyHopTowards(Function goal, Set<Hop> choices, Set<Function> passed) {
    List<Hop> leading =
        choices.stream().filter(hop -> leadsTo(goal, hop.callee, passed)).limit(2).toList();
    return leading.size() == 1 ? leading.getFirst() : null;
  }

  private boolean leadsTo(Function goal, Function start, Set<Function> passed) {
    Set<Function> seen = new HashSet<>(passed);
    Deque<Function> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty() && !seen.contains(goal)) {
      Function function = open.pop();
      if (seen.add(function)) {
        jumps.getOrDefault(function, Set.of()).forEach(hop -> open.add(hop.callee));
      }
    }
    return seen.contains(goal);
  }
}
