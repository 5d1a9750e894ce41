package dev.footfall.internal.analysis.trace;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.stacks.StackCounts;
import dev.footfall.internal.analysis.stacks.StackDetail;
import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.flow.trace.calls.CallListener;
import dev.footfall.internal.flow.trace.calls.CallTracker;
import dev.footfall.internal.flow.trace.calls.Stretch;
import dev.footfall.internal.flow.trace.calls.TracedFunction;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Metric;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts every instruction of a trace as one sample, under the calls that led to it. */
final class TraceStacks implements CallListener {
  /** Beyond this many callers the inner ones are left out, or deep recursion would fill memory. */
  private static final int MOST_CALLERS = 1024;

  private static final int MOST_TALLIES = 1 << 20;
  private static final int NO_CALLERS = 0;

  /** One thread's open frames, each as the chain of calls that leads to it. */
  private static final class Path {
    final IntArrayList chains = IntArrayList.from(NO_CALLERS);
    String command = "";
    int number = -1;
  }

  /** How often a stretch ran under a chain. Those that differ only by thread are linked. */
  private static final class Tally {
    final Stretch stretch;
    final int chain;
    final int thread;
    int sibling = -1;
    long count;

    Tally(Stretch stretch, int chain, int thread) {
      this.stretch = stretch;
      this.chain = chain;
      this.thread = thread;
    }
  }

  private final TraceInput input;
  private final Places places;
  private final StackCounts counts;

  /** A tree of calls: a chain is its parent and the place of one more call. */
  private final LongIntHashMap chainNumbers = new LongIntHashMap();

  private final LongArrayList chains = LongArrayList.from(0);
  private final LongIntHashMap tallyNumbers = new LongIntHashMap();
  private final List<Tally> tallies = new ArrayList<>();
  private final Map<ThreadId, Path> paths = new HashMap<>();
  private final int[] stack = new int[MOST_CALLERS + 2];
  private ThreadId thread = ThreadId.SOLE;
  private Path path = new Path();
  private long time;
  private boolean nameMayHaveChanged;
  private long position;

  private TraceStacks(TraceInput input, StackCounts counts) {
    this.input = input;
    this.counts = counts;
    this.places = counts.places();
  }

  static StackCounts count(TraceInput input, SampleFilter filter, StackDetail detail) {
    Recording.Times untimed = new Recording.Times(0, 0);
    TraceStacks stacks =
        new TraceStacks(input, new StackCounts(Metric.COUNT, Places.byIdentity(), detail, untimed));
    input.decode(filter, new CallTracker(stacks));
    stacks.flush();
    return stacks.counts;
  }

  @Override
  public void thread(ThreadId next) {
    thread = next;
    path = paths.computeIfAbsent(next, _ -> new Path());
    nameMayHaveChanged = true;
  }

  @Override
  public void time(long now) {
    time = now;
    nameMayHaveChanged = true;
  }

  @Override
  public void enter(TracedFunction function, @Nullable DecodedBlock caller) {
    int chain = currentChain();
    if (caller != null && path.chains.size() <= MOST_CALLERS + 1) {
      long link = pair(chain, place(caller, caller.end() - 1));
      chain = chainNumbers.getOrDefault(link, chains.size());
      if (chain == chains.size()) {
        chainNumbers.put(link, chain);
        chains.add(link);
      }
    }
    path.chains.add(chain);
  }

  @Override
  public void leave() {
    path.chains.removeLast();
  }

  @Override
  public void ran(Stretch stretch) {
    if (nameMayHaveChanged) {
      nameThread();
    }
    if (tallies.size() == MOST_TALLIES) {
      flush();
    }
    long key = pair(currentChain(), stretch.number());
    int newest = tallyNumbers.getOrDefault(key, -1);
    int found = newest;
    while (found >= 0 && tallies.get(found).thread != path.number) {
      found = tallies.get(found).sibling;
    }
    if (found < 0) {
      found = tallies.size();
      tallies.add(new Tally(stretch, currentChain(), path.number));
      tallies.getLast().sibling = newest;
      tallyNumbers.put(key, found);
    }
    tallies.get(found).count++;
  }

  private void nameThread() {
    ThreadLabel label = input.label(thread, time);
    if (path.number < 0 || !label.command().equals(path.command)) {
      path.command = label.command();
      path.number = counts.thread(label);
    }
    nameMayHaveChanged = false;
  }

  private void flush() {
    for (Tally tally : tallies) {
      stack[0] = tally.thread;
      int length = 2;
      for (int chain = tally.chain;
          chain != NO_CALLERS;
          chain = (int) (chains.get(chain) >>> Integer.SIZE)) {
        stack[length++] = (int) chains.get(chain);
      }
      for (int i = 0; i < tally.stretch.size(); i++) {
        addInstructions(tally.stretch.block(i), length, tally.count);
      }
    }
    tallies.clear();
    tallyNumbers.clear();
  }

  private void addInstructions(DecodedBlock block, int length, long count) {
    long address = block.address();
    for (int i = 0; i < block.instructions(); address += block.sizeOf(i++)) {
      stack[1] = place(block, address);
      counts.add(stack, length, count, count, position++);
    }
  }

  private int currentChain() {
    return path.chains.get(path.chains.size() - 1);
  }

  private int place(DecodedBlock block, long address) {
    return places.intern(block.mapping().object(), block.mapping().offsetOf(address));
  }

  private static long pair(int high, int low) {
    return (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
  }
}
