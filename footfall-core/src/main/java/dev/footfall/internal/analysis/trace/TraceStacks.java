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
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.PairIndex;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts every instruction of a trace as one sample, under the calls that led to it. */
final class TraceStacks implements CallListener {
  /** Beyond this many callers the inner ones are left out, or deep recursion would fill memory. */
  private static final int MOST_CALLERS = 1024;

  private static final int MOST_TALLIES = 1 << 20;
  private static final int NO_PARENT = 0;

  /** One thread's open frames, each as the chain of calls that leads to it. */
  private static final class Path {
    final IntArrayList chains = new IntArrayList();
    String command = "";
  }

  private final TraceInput input;
  private final Places places;
  private final StackCounts counts;

  /**
   * A tree of calls: a chain is its parent and the place of one more call. A root has no parent,
   * and the number of a thread.
   */
  private final LongIntHashMap chainNumbers = new LongIntHashMap();

  private final LongArrayList chains = LongArrayList.from(0);
  private StretchTallies tallies = new StretchTallies();
  private final Map<ThreadId, Path> paths = new HashMap<>();
  private final int[] stack = new int[MOST_CALLERS + 2];
  private ThreadId thread = ThreadId.SOLE;
  private Path path = new Path();
  private int chain;
  private long time;
  private boolean nameMayHaveChanged = true;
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
    if (nameMayHaveChanged) {
      nameThread();
    }
    if (caller != null && path.chains.size() <= MOST_CALLERS + 1) {
      int callee = tallies.calleeChain(chain, caller);
      chain = callee != StretchTallies.UNKNOWN ? callee : calleeChain(caller);
    }
    path.chains.add(chain);
  }

  @Override
  public void leave() {
    path.chains.removeLast();
    chain = path.chains.buffer[path.chains.size() - 1];
  }

  /** A chain holds the calls, and not the functions that they led to. */
  @Override
  public void replace(TracedFunction function, @Nullable DecodedBlock caller) {}

  @Override
  public void ran(Stretch stretch) {
    if (nameMayHaveChanged) {
      nameThread();
    }
    if (!tallies.countIfKnown(chain, stretch)) {
      if (tallies.size() == MOST_TALLIES) {
        flush();
      }
      tallies.add(chain, stretch);
    }
  }

  private int calleeChain(DecodedBlock caller) {
    int callee = link(chain, place(caller, caller.end() - 1));
    tallies.noteCalleeChain(chain, caller, callee);
    return callee;
  }

  private int link(int parent, int element) {
    long link = (long) parent << Integer.SIZE | Integer.toUnsignedLong(element);
    int number = chainNumbers.getOrDefault(link, chains.size());
    if (number == chains.size()) {
      chainNumbers.put(link, number);
      chains.add(link);
    }
    return number;
  }

  /** A thread with a new name takes its open frames to a new root. */
  private void nameThread() {
    ThreadLabel label = input.label(thread, time);
    IntArrayList open = path.chains;
    if (open.isEmpty() || !label.command().equals(path.command)) {
      path.command = label.command();
      int[] old = open.toArray();
      open.clear();
      open.add(link(NO_PARENT, counts.thread(label)));
      for (int i = 1; i < old.length; i++) {
        int parent = open.get(i - 1);
        open.add(old[i] == old[i - 1] ? parent : link(parent, (int) chains.get(old[i])));
      }
    }
    chain = open.get(open.size() - 1);
    nameMayHaveChanged = false;
  }

  /** Many stretches share a block, so blocks are summed before their instructions are counted. */
  private void flush() {
    Interner<DecodedBlock> blocks = new Interner<>();
    PairIndex pairs = new PairIndex();
    LongArrayList sums = new LongArrayList();
    for (int tally = 0; tally < tallies.size(); tally++) {
      Stretch stretch = tallies.stretch(tally);
      for (int i = 0; i < stretch.size(); i++) {
        int pair = pairs.intern(tallies.chain(tally), blocks.intern(stretch.block(i)));
        sums.resize(pairs.size());
        sums.buffer[pair] += tallies.count(tally);
      }
    }
    for (int pair = 0; pair < pairs.size(); pair++) {
      DecodedBlock block = blocks.values().get((int) pairs.second(pair));
      addInstructions(block, spell((int) pairs.first(pair)), sums.get(pair));
    }
    tallies = new StretchTallies();
  }

  /** Puts a chain's thread and callers in {@link #stack}, and returns the stack's length. */
  private int spell(int number) {
    int length = 2;
    long link = chains.get(number);
    for (; link >>> Integer.SIZE != NO_PARENT; link = chains.get((int) (link >>> Integer.SIZE))) {
      stack[length++] = (int) link;
    }
    stack[0] = (int) link;
    return length;
  }

  private void addInstructions(DecodedBlock block, int length, long count) {
    long address = block.address();
    for (int i = 0; i < block.instructions(); address += block.sizeOf(i++)) {
      stack[1] = place(block, address);
      counts.add(stack, length, count, count, position++);
    }
  }

  private int place(DecodedBlock block, long address) {
    return places.intern(block.mapping().object(), block.mapping().offsetOf(address));
  }
}
