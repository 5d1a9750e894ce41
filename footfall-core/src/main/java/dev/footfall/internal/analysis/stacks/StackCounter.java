package dev.footfall.internal.analysis.stacks;

import static dev.footfall.internal.analysis.stacks.RepeatedChains.UNKNOWN;

import dev.footfall.internal.analysis.naming.PlaceResolver;
import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.recording.CallStack;
import dev.footfall.internal.analysis.recording.CoarseCode;
import dev.footfall.internal.analysis.recording.CutStacks;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.WallFrames;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.perfdata.Census;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.Allocations;
import dev.footfall.internal.unwind.Unwinder.End;
import dev.footfall.profiles.SampleWeight;
import org.jspecify.annotations.Nullable;

/** Counts one thread's share of a recording's samples by stack. */
final class StackCounter implements Collector<CurrentSample> {
  final StackCounts counts;
  final CutStacks cut = new CutStacks();
  final CoarseCode coarse;
  long missingUserChains;

  private final SampleWeight weighing;

  private final @Nullable Allocations allocations;
  private final Census census;
  private @Nullable RepeatedChains repeated;
  private int[] stack = new int[256];
  private @Nullable ThreadLabel lastThread;
  private int lastThreadNumber;

  StackCounter(
      Recording recording,
      SampleWeight weighing,
      StackCounts counts,
      @Nullable Allocations allocations) {
    this.counts = counts;
    this.weighing = weighing;
    this.allocations = allocations;
    coarse = new CoarseCode(recording);
    census = recording.data().census();
  }

  @Override
  public void collect(CurrentSample recorded, long period) {
    Sample sample = recorded.fields();
    boolean isWall = sample.event().isWall();
    if (!isWall) {
      coarse.count(sample); // waits are at calls, and the rest are the clock's samples again
    }
    if (sample.isUserChainMissing()) {
      missingUserChains++;
    }
    long weight = weighing == SampleWeight.SAMPLES ? 1 : period;
    int thread = threadNumber(recorded.thread());
    RepeatedChains cache = isWall ? null : cacheFor(sample);
    int known = cache == null ? UNKNOWN : cache.find(sample, thread, recorded.moment());
    if (known == UNKNOWN) {
      countAnew(recorded, thread, weight, cache);
    } else {
      cut.countWhole();
      counts.addTo(known, 1, weight);
      counts.addTime(known, sample.time(), 1, weight);
    }
  }

  private @Nullable RepeatedChains cacheFor(Sample sample) {
    if (allocations != null || !CallStack.followsFromChain(sample.event().attr())) {
      return null;
    }
    if (repeated == null) {
      repeated = new RepeatedChains(census.samples(sample.event()) / Parallel.defaultThreads());
    }
    return repeated;
  }

  private void countAnew(
      CurrentSample recorded, int thread, long weight, @Nullable RepeatedChains cache) {
    Sample sample = recorded.fields();
    CallStack frames = recorded.stack();
    int depth = frames.depth();
    if (stack.length <= depth + 2) {
      stack = new int[2 * depth + 2];
    }
    stack[0] = thread;
    PlaceResolver resolver = recorded.resolverFor(counts.places());
    resolver.beginStack();
    int pid = sample.pid();
    long moment = recorded.moment();
    for (int level = 0; level < depth; level++) {
      stack[level + 1] = resolver.resolve(pid, frames.mode(level), moment, frames.address(level));
    }
    if (allocations != null) {
      depth = allocations.putClassAsLeaf(sample, stack, depth);
      weight = weighing == SampleWeight.BYTES ? allocations.bytesOf(sample) : weight;
    }
    CodeObject reason = WallFrames.leafOf(sample);
    if (reason != null) {
      depth = WallFrames.hasStack(sample) ? depth : 0;
      System.arraycopy(stack, 1, stack, 2, depth++);
      stack[1] = counts.places().intern(reason, 0);
    }
    cut.count(frames.end(), frames.whyCut());
    if (frames.end() != End.WHOLE) {
      stack[++depth] = counts.places().intern(CutStacks.markerOf(frames.end()), 0);
    }
    int number = counts.add(stack, depth + 1, 1, weight, sample.position());
    counts.addTime(number, sample.time(), 1, weight);
    if (cache != null && frames.end() == End.WHOLE) {
      cache.keep(number, resolver.from(), resolver.until());
    }
  }

  @SuppressWarnings("ReferenceEquality") // an equal label only costs a look in the table
  private int threadNumber(ThreadLabel thread) {
    if (thread != lastThread) {
      lastThread = thread;
      lastThreadNumber = counts.thread(thread);
    }
    return lastThreadNumber;
  }
}
