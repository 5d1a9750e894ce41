package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Allowance;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.StackTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * An opened input that has its own names: its events, and all its samples in the order of the
 * input. Threads, locations and stacks are numbered, so a sample costs no object.
 */
public final class ImportedSamples {
  /** Stands for a CPU or a time that the input does not give. */
  public static final int ABSENT = -1;

  /** A thread of which the input tells nothing. */
  static final ThreadLabel NO_THREAD = new ThreadLabel(ABSENT, ABSENT, "");

  /** V8's profiles come nearest, with up to two frames for each byte. */
  private static final int MOST_PER_BYTE = 8;

  /** Linux has about 3,000 tracepoints. */
  private static final int MOST_EVENTS = 8192;

  private final String name;
  private final Allowance allowance;
  private final List<Metric> events = new ArrayList<>();
  private final Interner<ThreadLabel> threads = new Interner<>();
  private final Interner<Location> locations = new Interner<>();
  private final StackTable stacks = new StackTable();
  private final Set<SampleTrait> traits = EnumSet.noneOf(SampleTrait.class);
  private final BitSet sampledEvents = new BitSet();
  private long firstTime = Long.MAX_VALUE;
  private long lastTime;
  private boolean hasFileOffsets;
  private boolean hasLoneIds;

  // One element for each sample.
  private final IntArrayList eventOf = new IntArrayList();
  private final IntArrayList threadOf = new IntArrayList();
  private final IntArrayList stackOf = new IntArrayList();
  private final IntArrayList cpuOf = new IntArrayList();
  private final LongArrayList timeOf = new LongArrayList();
  private final LongArrayList countOf = new LongArrayList();
  private final LongArrayList weightOf = new LongArrayList();

  ImportedSamples(Bytes input) {
    name = input.name();
    allowance = new Allowance(input.size(), MOST_PER_BYTE);
  }

  public String name() {
    return name;
  }

  /** Each with its unit. The first that has samples is the one to show. */
  public List<Metric> events() {
    return Collections.unmodifiableList(events);
  }

  public boolean hasSamples(int event) {
    return sampledEvents.get(event);
  }

  /** What at least one sample has. */
  public Set<SampleTrait> traits() {
    return Collections.unmodifiableSet(traits);
  }

  /** Whether one id stands for both process and thread, as the input does not say which it is. */
  public boolean hasLoneIds() {
    return hasLoneIds;
  }

  /** Whether a location with no name can be looked up in its file. */
  public boolean hasFileOffsets() {
    return hasFileOffsets;
  }

  /** 0 if no sample has a time. */
  public long firstTime() {
    return Math.min(firstTime, lastTime);
  }

  public long lastTime() {
    return lastTime;
  }

  public List<ThreadLabel> threads() {
    return threads.values();
  }

  public List<Location> locations() {
    return locations.values();
  }

  /** Their elements are places in {@link #locations}, leaf first. None is empty. */
  public StackTable stacks() {
    return stacks;
  }

  /** Hands over every sample, as one flyweight. */
  public void forEachSample(Consumer<Sample> consumer) {
    for (Sample sample = new Sample(); sample.index < eventOf.size(); sample.index++) {
      consumer.accept(sample);
    }
  }

  /** A sample, or several equal ones. Its event, thread and stack are places in the lists above. */
  public final class Sample {
    private int index;

    public int position() {
      return index;
    }

    public int event() {
      return eventOf.buffer[index];
    }

    public int thread() {
      return threadOf.buffer[index];
    }

    public int stack() {
      return stackOf.buffer[index];
    }

    public int cpu() {
      return cpuOf.buffer[index];
    }

    /** In nanoseconds, on the input's clock. */
    public long time() {
      return timeOf.buffer[index];
    }

    public long count() {
      return countOf.buffer[index];
    }

    /** Of all {@link #count} samples, in the event's unit. */
    public long weight() {
      return weightOf.buffer[index];
    }
  }

  // Readers fill it in with what follows. Each method returns the number of what it adds.

  int event(Metric metric) {
    if (events.size() == MOST_EVENTS) {
      throw new FootfallException(
          name + ": has more than " + Text.grouped(MOST_EVENTS) + " events");
    }
    events.add(metric);
    return events.size() - 1;
  }

  /** For a unit that is known only once the samples have been read. */
  void redefine(int event, Metric metric) {
    events.set(event, metric);
  }

  int thread(ThreadLabel thread) {
    note(SampleTrait.PROCESS, thread.pid() != ABSENT);
    note(SampleTrait.THREAD, thread.tid() != ABSENT);
    note(SampleTrait.THREAD_NAME, !thread.command().isEmpty());
    return threads.intern(thread);
  }

  int location(Location location) {
    return locations.intern(location);
  }

  /** Of locations, leaf first. An empty one gets a location with no name. */
  int stack(IntArrayList path) {
    if (path.isEmpty()) {
      return stacks.intern(new int[] {location(ImportedFrames.NOWHERE)}, 1);
    }
    int known = stacks.size();
    int stack = stacks.intern(path.buffer, path.size());
    if (stack == known) {
      List<Location> all = locations.values();
      long frames = 0;
      for (int i = 0; i < path.size(); i++) {
        frames += all.get(path.buffer[i]).frames().size();
      }
      charge(frames);
    }
    return stack;
  }

  /** Counts frames or characters that the input only refers to, which could else fill the heap. */
  void charge(long amount) {
    if (!allowance.spend(amount)) {
      throw new FootfallException(
          name + ": its stacks and names come to more than " + MOST_PER_BYTE + " times its size");
    }
  }

  void add(int event, int thread, int stack, int cpu, long time, long count, long weight) {
    eventOf.add(event);
    threadOf.add(thread);
    stackOf.add(stack);
    cpuOf.add(cpu);
    timeOf.add(time);
    countOf.add(count);
    weightOf.add(weight);
    sampledEvents.set(event);
    note(SampleTrait.CPU, cpu != ABSENT);
    if (time > 0) {
      traits.add(SampleTrait.TIME);
      firstTime = Math.min(firstTime, time);
      lastTime = Math.max(lastTime, time);
    }
  }

  void markFileOffsets() {
    hasFileOffsets = true;
  }

  void markLoneIds() {
    hasLoneIds = true;
  }

  private void note(SampleTrait trait, boolean present) {
    if (present) {
      traits.add(trait);
    }
  }
}
