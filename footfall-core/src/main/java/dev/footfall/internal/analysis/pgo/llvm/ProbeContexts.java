package dev.footfall.internal.analysis.pgo.llvm;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.analysis.pgo.context.ContextNode;
import dev.footfall.internal.analysis.pgo.context.ContextProfile.Positions;
import dev.footfall.internal.analysis.pgo.context.ContextTree;
import dev.footfall.internal.elf.PseudoProbes;
import dev.footfall.internal.elf.PseudoProbes.Instance;
import dev.footfall.internal.elf.PseudoProbes.Probe;
import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.tables.PairCounts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Charges the counts of each context to pseudo-probes, under its callers and inlined callers. */
final class ProbeContexts {
  private static final long[] NO_FRAMES = {};

  /** What is known of an instance, and its node under the calls that are being charged. */
  private static final class Place {
    final long[] inlinedAt;

    /** Whether a call site was lost on the way out, so that no caller beyond it counts. */
    final boolean isCut;

    @Nullable Positions positions;
    @Nullable ContextNode node;
    int context = -1;
    ProbedFunctions.@Nullable Function host;

    Place(long[] inlinedAt, boolean isCut) {
      this.inlinedAt = inlinedAt;
      this.isCut = isCut;
    }
  }

  /** The frames that one call instruction stands for. */
  private record Call(LongArrayList frames, boolean isCut) {}

  private final ProbedFunctions code;
  private final PseudoProbes probes;
  private final @Nullable TailCalls tailCalls;
  private final ContextTree tree;
  private final Map<Instance, Place> places = new HashMap<>();
  private final LongObjectHashMap<Call> callsByAddress = new LongObjectHashMap<>();

  /** The context that is being charged, its calls, and their frames for each function under it. */
  private int context;

  private long[] calls = NO_FRAMES;
  private final Map<ProbedFunctions.@Nullable Function, long[]> framesAbove = new HashMap<>();

  /** The function whose code is being charged. A stray probe of another may lie in it. */
  private ProbedFunctions.@Nullable Function host;

  private ProbeContexts(ProbedFunctions code, @Nullable TailCalls tailCalls, ContextTree tree) {
    this.code = code;
    this.probes = code.probes;
    this.tailCalls = tailCalls;
    this.tree = tree;
  }

  static void charge(
      ContextCounts counts, ProbedFunctions code, @Nullable TailCalls tailCalls, ContextTree tree) {
    ProbeContexts profiler = new ProbeContexts(code, tailCalls, tree);
    counts.forEach((context, ranges, branches) -> {
      profiler.context = context;
      profiler.calls = counts.calls(context, Integer.MAX_VALUE);
      profiler.framesAbove.clear();
      ranges.forEach(profiler::addRange);
      branches.forEach(profiler::addBranch);
    });
  }

  private void addRange(PairCounts.Entry range) {
    host = code.functionAt(range.first());
    int end = probes.ceiling(range.second() + 1);
    for (int i = probes.ceiling(range.first()); i < end; i++) {
      if (!probes.get(i).isCall() && !code.isMisplaced(i)) {
        addBlock(probes.get(i), range.count());
      }
    }
  }

  private void addBlock(Probe probe, long count) {
    Place place = placeOf(probe.in());
    ContextNode node = nodeOf(probe, place);
    if (place.positions == null) {
      FunctionCounts zeros = new FunctionCounts(node.function());
      probe.in().probes().forEach(each -> zeros.site(each.number(), each.discriminator()).add(0));
      place.positions = new Positions(zeros);
    }
    node.profile().addZeros(place.positions);
    add(node, probe.number(), probe.discriminator(), count);
    if (probe.number() != PseudoProbes.ENTRY) {
      return;
    }
    node.profile().counts().addEntries(count);
    Instance inliner = probe.in().caller();
    ContextNode caller = node.caller();
    if (inliner != null && caller != null) { // no branch tells of a call that was inlined
      caller.profile().counts().setChecksum(inliner.function().checksum());
      add(caller, node.callSite().line(), 0, count).addTarget(node.function(), count);
    }
  }

  private void addBranch(PairCounts.Entry branch) {
    Probe call = probes.callAt(branch.first());
    if (call == null) {
      return;
    }
    host = code.functionAt(branch.first());
    ContextNode node = nodeOf(call, placeOf(call.in()));
    add(node, call.number(), 0, branch.count());
    String callee = code.calleeAt(branch.second());
    if (callee != null) {
      FunctionCounts counts = node.profile().counts();
      counts.site(call.number(), call.discriminator()).addTarget(callee, branch.count());
    }
  }

  private static FunctionCounts.Site add(
      ContextNode node, int number, int discriminator, long count) {
    FunctionCounts counts = node.profile().counts();
    counts.addToTotal(count);
    FunctionCounts.Site site = counts.site(number, discriminator);
    site.add(count);
    return site;
  }

  private ContextNode nodeOf(Probe probe, Place place) {
    if (place.context != context || !Objects.equals(place.host, host)) {
      Instance instance = probe.in();
      long[] outer =
          place.isCut ? NO_FRAMES : framesAbove.computeIfAbsent(host, _ -> frames(probe.address()));
      place.context = context;
      place.host = host;
      place.node = tree.node(tree.callers(outer, place.inlinedAt), instance.function().name());
      FunctionCounts counts = place.node.profile().counts();
      counts.setChecksum(instance.function().checksum());
      counts.mark(instance.caller() == null ? 0 : FunctionCounts.WAS_INLINED);
    }
    return Objects.requireNonNull(place.node);
  }

  /** A call without a probe cuts the context: the compiler could not follow it there. */
  private long[] frames(long leaf) {
    LongArrayList frames = new LongArrayList();
    for (long address : tailCalls == null ? calls : tailCalls.complete(calls, leaf)) {
      Call call = callsByAddress.get(address);
      if (call == null) {
        call = callAt(address);
        callsByAddress.put(address, call);
      }
      if (call.isCut) {
        frames.clear();
      }
      frames.add(call.frames.buffer, 0, call.frames.size());
    }
    return frames.toArray();
  }

  private Call callAt(long address) {
    Probe probe = probes.callAt(address);
    if (probe == null) {
      return new Call(new LongArrayList(), true);
    }
    Place place = placeOf(probe.in());
    LongArrayList frames = LongArrayList.from(place.inlinedAt);
    frames.add(tree.numberOf(new CallFrame(probe.in().function().name(), probe.number(), 0)));
    return new Call(frames, place.isCut);
  }

  private Place placeOf(Instance instance) {
    Place place = places.get(instance);
    if (place == null) {
      List<CallFrame> callers = ProbedFunctions.callers(instance);
      long[] known =
          callers.stream().takeWhile(call -> call.line() != 0).toList().reversed().stream()
              .mapToLong(tree::numberOf)
              .toArray();
      place = new Place(known, known.length < callers.size());
      places.put(instance, place);
    }
    return place;
  }
}
