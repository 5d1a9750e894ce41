package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.analysis.naming.PlaceResolver;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.CallStack;
import dev.footfall.internal.analysis.recording.CoarseCode;
import dev.footfall.internal.analysis.recording.CutStacks;
import dev.footfall.internal.analysis.recording.EventWeights;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.Allocations;
import dev.footfall.internal.unwind.Unwinder.End;
import dev.footfall.profiles.SampleWeight;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts one thread's share of a recording's samples by stack. */
final class StackCounter implements Consumer<Sample> {
  private static final int FILTERED_OUT = -1;

  final StackCounts counts;
  final CutStacks cut = new CutStacks();
  final CoarseCode coarse;
  long missingUserChains;

  private final Recording recording;
  private final StackOptions options;
  private final Predicate<Sample> inTime;
  private final EventWeights weights;
  private final PlaceResolver resolver;
  private final CallStack callStack;
  private final Places places;
  private final @Nullable Allocations allocations;
  private int[] stack = new int[256];
  private ThreadLabel lastThread = new ThreadLabel(Integer.MIN_VALUE, 0, "");
  private int lastThreadNumber = FILTERED_OUT;

  StackCounter(
      Recording recording,
      List<Event> events,
      StackOptions options,
      Predicate<Sample> inTime,
      Places places,
      StackCounts counts,
      @Nullable Allocations allocations) {
    this.counts = counts;
    this.allocations = allocations;
    this.recording = recording;
    this.options = options;
    this.inTime = inTime;
    this.places = places;
    this.callStack = new CallStack(recording);
    this.coarse = new CoarseCode(recording);
    this.weights = new EventWeights(events);
    this.resolver = new PlaceResolver(recording.image(), places);
  }

  @Override
  public void accept(Sample sample) {
    long weight = weights.of(sample);
    if (weight == EventWeights.NOT_CHOSEN || !inTime.test(sample)) {
      return;
    }
    long moment = recording.data().momentOf(sample);
    int thread = threadNumber(sample, moment);
    if (thread == FILTERED_OUT) {
      return;
    }
    callStack.read(sample);
    coarse.count(sample);
    int depth = callStack.depth();
    if (stack.length <= depth + 2) {
      stack = new int[2 * depth];
    }
    stack[0] = thread;
    for (int level = 0; level < depth; level++) {
      stack[level + 1] =
          resolver.resolve(sample.pid(), callStack.mode(level), moment, callStack.address(level));
    }
    if (allocations != null) {
      depth = allocations.putClassAsLeaf(sample, stack, depth);
      weight = options.weight() == SampleWeight.BYTES ? allocations.bytesOf(sample) : weight;
    }
    cut.count(callStack.end(), callStack.whyCut());
    if (callStack.end() != End.WHOLE) {
      stack[++depth] = places.intern(CutStacks.markerOf(callStack.end()), 0);
    }
    long counted = options.weight() == SampleWeight.SAMPLES ? 1 : weight;
    counts.addTime(
        counts.add(stack, depth + 1, 1, counted, sample.position()), sample.time(), 1, counted);
    if (sample.isUserChainMissing()) {
      missingUserChains++;
    }
  }

  private int threadNumber(Sample sample, long moment) {
    String command = recording.threadNames().at(sample.tid(), moment);
    if (sample.tid() != lastThread.tid()
        || sample.pid() != lastThread.pid()
        || !command.equals(lastThread.command())) {
      lastThread = new ThreadLabel(sample.pid(), sample.tid(), command);
      lastThreadNumber =
          options.samples().accepts(lastThread) ? counts.thread(lastThread) : FILTERED_OUT;
    }
    return lastThreadNumber;
  }
}
