package dev.footfall.internal.capture.events;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.process.Scope;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.ResourceLimit;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.SampleField;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The open events of a recording. An inherited event can have a ring only if it is bound to a CPU,
 * so there is a counter for each event, thread and CPU, and those of one CPU share its ring.
 *
 * <p>Copies of stacks can fill a ring within milliseconds. Mappings and tasks, on which all later
 * samples depend, then get small rings of their own.
 */
public final class Counters implements AutoCloseable {
  private static final int SMALLEST_RING = 64 << 10;

  /** About what the start of a program writes, whose files may soon be gone. */
  private static final int TRACKING_WATERMARK = 512;

  /** Above all ids that the kernel will give out. */
  private static final long FIRST_MADE_UP_ID = 1L << 62;

  private static final long TRACKING =
      AttrBuilder.MMAP
          | AttrBuilder.MMAP2
          | AttrBuilder.COMM
          | AttrBuilder.COMM_EXEC
          | AttrBuilder.TASK;

  private static final long AFTER_TIME =
      SampleField.ID | SampleField.STREAM_ID | SampleField.CPU | SampleField.IDENTIFIER;

  private final Arena arena = Arena.ofShared();
  private final List<Opened> events = new ArrayList<>();
  private final List<Counter> anchors = new ArrayList<>();
  private final List<Cpu> cpus = new ArrayList<>();
  private final Kind kind;
  private final int ringSize;
  private final int trackingSize;
  private final Drain drain;
  private final Delivery delivery;

  /** The event that only tracks, and that no recording declares. */
  private @Nullable Opened tracker;

  private @Nullable TimeAccount account;
  private int accountedEvent;
  private int followed;
  private @Nullable Glances glances;

  /** Of a scope, the event that tells of new cgroups and BPF programs, whoever makes them. */
  private @Nullable Opened machineTracker;

  /** What the events are opened on. */
  private enum Kind {
    HELD_COMMAND,
    RUNNING_THREADS,
    SCOPE
  }

  /** Opens an event on one CPU. */
  private interface Opener {
    Counter open(String name, byte[] attr, int cpu);
  }

  /** An event, with the attributes that the kernel gets unless it is made up. */
  private static final class Opened {
    final DeclaredEvent declared;
    final byte @Nullable [] attr;
    final EventAttr layout;
    final @Nullable String filter;
    final List<Counter> counters = new ArrayList<>();

    Opened(DeclaredEvent declared, byte @Nullable [] attr, @Nullable String filter) {
      this.filter = filter;
      this.declared = declared;
      this.attr = attr;
      layout = declared.attr().forKernel().toAttr();
    }
  }

  /** A ring, by its number in the drain, and the counter through which it is mapped. */
  private record Output(int ring, Ring buffer, Counter owner) {}

  private static final class Cpu {
    final int number;
    final List<Counter> unwound = new ArrayList<>();
    @Nullable Output samples;
    @Nullable Output tracking;

    Cpu(int number) {
      this.number = number;
    }
  }

  private static final class NoRoomForRing extends FootfallException {
    private static final long serialVersionUID = 1L;

    NoRoomForRing(SystemCallException cause) {
      super(cause.getMessage() + "; raise `ulimit -l` or kernel.perf_event_mlock_kb");
    }
  }

  private Counters(List<SampledEvent> wanted, Kind kind, int ringSize, int trackingSize) {
    this.kind = kind;
    this.trackingSize = trackingSize;
    this.ringSize = ringSize;
    for (int cpu : KernelFiles.onlineCpus()) {
      cpus.add(new Cpu(cpu));
    }
    // Since Linux 5.12 a mapping can come with its file's build id, and since 6.0 losses are read.
    boolean hasBuildIds = Events.accepts(Events.dummy().flags(AttrBuilder.BUILD_ID));
    boolean countsLost = Events.accepts(Events.dummy().readFormat(EventAttr.READ_LOST));
    long tracking = TRACKING | (hasBuildIds ? AttrBuilder.BUILD_ID : 0);
    for (SampledEvent event : wanted) {
      // perf finds call-frame information only through the mapping that holds it, which is no code.
      tracking |= event.attr().toAttr().samples(SampleField.STACK_USER) ? AttrBuilder.MMAP_DATA : 0;
    }

    for (SampledEvent event : wanted) {
      AttrBuilder attr = withCommonFields(event.attr()).wakeUpAt(RingSizes.watermark(ringSize));
      if (attr.toAttr().isUnwound()) {
        attr.unwound(RingSizes.copyFitting(attr.toAttr(), ringSize));
      }
      List<Long> ids = new ArrayList<>();
      byte[] forKernel = null;
      if (event.madeUp()) {
        ids.add(FIRST_MADE_UP_ID + events.size());
      } else {
        // Older readers refuse a recording that declares this format, and no sample depends on it.
        AttrBuilder asked = attr.forKernel().readFormat(countsLost ? EventAttr.READ_LOST : 0);
        if (tracking != 0 && trackingSize != 0) {
          tracker = trackerLike(attr, tracking);
        } else {
          asked.flags(tracking);
        }
        attr.flags(tracking);
        tracking = 0;
        forKernel = asked.toArray();
      }
      events.add(new Opened(new DeclaredEvent(event.name(), attr, ids), forKernel, event.filter()));
    }
    if (kind == Kind.SCOPE) {
      AttrBuilder first = events.getFirst().declared.attr();
      long news =
          (first.toAttr().samples(SampleField.CGROUP) ? AttrBuilder.CGROUP : 0)
              | (Events.accepts(Events.dummy().flags(AttrBuilder.KSYMBOL))
                  ? AttrBuilder.KSYMBOL
                  : 0);
      machineTracker = trackerLike(first.flags(news), news);
    }
    long fields = events.getLast().layout.sampleType();
    int timeFromEnd = Long.BYTES * (1 + Long.bitCount(fields & AFTER_TIME));
    drain = new Drain(2 * cpus.size(), timeFromEnd);
    delivery = new Delivery(drain, timeFromEnd);
  }

  /** Its records end as the event's do, so that they can pass for that one's. */
  private Opened trackerLike(AttrBuilder event, long tracking) {
    AttrBuilder attr =
        withCommonFields(Events.dummy())
            .samples(event.toAttr().sampleType() & SampleField.SAMPLE_ID)
            .flags(tracking)
            .wakeUpAt(TRACKING_WATERMARK);
    return new Opened(new DeclaredEvent("mappings", attr, new ArrayList<>()), attr.toArray(), null);
  }

  /**
   * Opens the events on the first of {@code threads} that still exists, with the largest rings that
   * the kernel grants, and returns null if none does. Removes the threads that it has dealt with.
   */
  static @Nullable Counters open(
      List<SampledEvent> events, Deque<Integer> threads, boolean startAtExec, int ringSize) {
    Kind kind = startAtExec ? Kind.HELD_COMMAND : Kind.RUNNING_THREADS;
    while (!threads.isEmpty()) {
      Counters counters =
          open(events, kind, threads.size(), ringSize, it -> it.follow(threads.getFirst()));
      threads.removeFirst();
      if (counters != null) {
        return counters;
      }
    }
    return null;
  }

  /**
   * Opens the events on all that runs in a scope, with the largest rings that the kernel grants.
   */
  static Counters open(List<SampledEvent> events, Scope scope, int ringSize) {
    return Objects.requireNonNull(
        open(events, Kind.SCOPE, scope.cgroups().size(), ringSize, it -> it.cover(scope)));
  }

  /** Null if {@code attach} finds nothing to open them on. */
  private static @Nullable Counters open(
      List<SampledEvent> events,
      Kind kind,
      int subjects,
      int ringSize,
      Predicate<Counters> attach) {
    int size = ringSize;
    int trackingSize =
        kind == Kind.SCOPE || tracksApart(events, subjects) ? RingSizes.forTracking(size) : 0;
    while (true) {
      Counters counters = new Counters(events, kind, size, trackingSize);
      try {
        if (attach.test(counters)) {
          counters.drain.start();
          return counters;
        }
        counters.close();
        return null;
      } catch (RuntimeException e) {
        counters.close();
        if (size > RingSizes.USUAL || trackingSize == 0) {
          size /= 2;
        } else {
          trackingSize = 0;
        }
        if (!(e instanceof NoRoomForRing) || size < SMALLEST_RING) {
          throw e;
        }
      }
    }
  }

  /** That takes another descriptor for each thread and CPU. */
  private static boolean tracksApart(List<SampledEvent> events, int threads) {
    boolean copiesStacks = false;
    for (SampledEvent event : events) {
      copiesStacks |= event.attr().toAttr().userStackSize() != 0;
    }
    long descriptors = (events.size() + 1L) * threads * KernelFiles.onlineCpus().size();
    return copiesStacks && descriptors < ResourceLimit.OPEN_FILES.own() / 2;
  }

  private AttrBuilder withCommonFields(AttrBuilder attr) {
    return attr.copy()
        .samples(SampleField.IDENTIFIER | SampleField.IP | SampleField.TID | SampleField.TIME)
        .flags(AttrBuilder.DISABLED | EventAttr.SAMPLE_ID_ALL)
        .flags(kind == Kind.SCOPE ? 0 : EventAttr.INHERIT)
        .flags(kind == Kind.HELD_COMMAND ? AttrBuilder.ENABLE_ON_EXEC : 0)
        .clock(Clock.MONOTONIC.id());
  }

  /** Adds a thread and whatever it starts from now on. False if it has ended. */
  boolean follow(int tid) {
    if (events.getFirst().declared.attr().toAttr().type() == EventAttr.TYPE_TRACEPOINT) {
      anchor(tid);
    }
    boolean lives =
        openOnEachCpu(withTracker(), (name, attr, cpu) -> Counter.open(name, attr, tid, cpu));
    if (lives) {
      delivery.setThreadsFollowed(++followed);
    }
    return lives;
  }

  private boolean cover(Scope scope) {
    Opener everywhere = (name, attr, cpu) -> Counter.open(name, attr, Counter.ANY_THREAD, cpu);
    if (scope.isMachine()) {
      openOnEachCpu(withTracker(), everywhere);
    }
    for (Path directory : scope.cgroups()) {
      try (Descriptor cgroup = Descriptor.open(directory, Descriptor.O_RDONLY)) {
        openOnEachCpu(
            withTracker(),
            (name, attr, cpu) -> new Counter(Descriptor.openCgroupEvent(name, attr, cgroup, cpu)));
      }
    }
    delivery.setThreadsFollowed(1); // no thread has a counter twice
    return openOnEachCpu(List.of(Objects.requireNonNull(machineTracker)), everywhere);
  }

  /** False if they were for a thread that has ended. */
  private boolean openOnEachCpu(List<Opened> wanted, Opener opener) {
    for (Opened event : wanted) {
      for (Cpu cpu : cpus) {
        try {
          if (event.attr != null) {
            add(event, cpu, opener.open(event.declared.name(), event.attr, cpu.number));
          }
        } catch (SystemCallException e) {
          if (e.is(Errno.ESRCH)) {
            return false;
          }
          // Where a processor has two kinds of core, an event may exist on one kind only.
          boolean isLastChance = event.counters.isEmpty() && cpu.equals(cpus.getLast());
          if (!e.is(Errno.ENOENT) || isLastChance) {
            throw e;
          }
        }
      }
    }
    return true;
  }

  /** The tracker comes last, so a thread whose birth it tells of has inherited every event. */
  private List<Opened> withTracker() {
    List<Opened> all = new ArrayList<>(events);
    if (tracker != null) {
      all.add(tracker);
    }
    return all;
  }

  /** Call it once every thread is followed. It serves the first event that measures time. */
  void watchTime(Target target) {
    for (int i = 0; i < events.size() && account == null; i++) {
      DeclaredEvent event = events.get(i).declared;
      EventAttr attr = event.attr().toAttr();
      if (events.get(i).attr != null && TimeAccount.suits(attr)) {
        account = new TimeAccount(event, target, followed);
        accountedEvent = i;
        delivery.countTimeIn(account);
        if (ShortTasks.suits(attr)) {
          AttrBuilder clock =
              event
                  .attr()
                  .forKernel()
                  .withoutFlags(
                      TRACKING
                          | AttrBuilder.CONTEXT_SWITCH
                          | AttrBuilder.BUILD_ID
                          | AttrBuilder.MMAP_DATA);
          delivery.thinWith(new ShortTasks(event, new FineClock(clock, ringOwners(), ringSize)));
        }
      }
    }
  }

  /**
   * Opens breakpoints in a process. Their samples come as those of a made-up event, which must be
   * unwound. The caller closes them.
   *
   * @param onHit is run soon after each hit, on any thread
   */
  public Breakpoints openBreakpoints(int event, int pid, List<Long> addresses, Runnable onHit) {
    Opened owner = events.get(event);
    return new Breakpoints(
        pid,
        addresses,
        owner.declared.attr().forKernel(),
        ringOwners(),
        (id, breakpoint, cpu) -> {
          delivery.addGuest(id, owner.declared.ids().getFirst());
          delivery.addCounter(id, events.size() + breakpoint, cpu);
          drain.declareGuest(id, owner.layout, onHit);
        });
  }

  /** Has an action get each sample that is to be unwound, as {@link Glances} says. */
  public void startGlances(Consumer<FreshSample> action) {
    if (glances == null) {
      glances = new Glances(sourcesOfGlances());
    }
    glances.actions.add(action);
  }

  private List<Glances.Source> sourcesOfGlances() {
    LongObjectHashMap<EventAttr> layouts = new LongObjectHashMap<>();
    for (Opened event : events) {
      for (long id : event.declared.ids()) {
        layouts.put(id, event.layout);
      }
    }
    List<Glances.Source> sources = new ArrayList<>();
    for (Cpu cpu : cpus) {
      if (cpu.samples != null && !cpu.unwound.isEmpty()) {
        FreshSample sample = new FreshSample(cpu.samples.buffer, layouts);
        sources.add(new Glances.Source(cpu.number, List.copyOf(cpu.unwound), sample));
      }
    }
    return sources;
  }

  public void stopGlances(Consumer<FreshSample> action) {
    if (glances != null && glances.actions.remove(action) && glances.actions.isEmpty()) {
      glances.close();
      glances = null;
    }
  }

  private Map<Integer, Counter> ringOwners() {
    Map<Integer, Counter> owners = new HashMap<>();
    for (Cpu cpu : cpus) {
      if (cpu.samples != null) {
        owners.put(cpu.number, cpu.samples.owner);
      }
    }
    return owners;
  }

  /**
   * To save time, the kernel swaps the inherited events of related tasks. A uprobe still goes by an
   * event's first task, so one process's exit can take the breakpoints from another. Since Linux
   * 6.12 there is no swap where an inherited event samples its own count; older kernels refuse one.
   */
  private void anchor(int tid) {
    AttrBuilder attr =
        Events.dummy()
            .flags(AttrBuilder.DISABLED | EventAttr.INHERIT)
            .samples(SampleField.READ | SampleField.TID);
    if (Events.accepts(attr)) {
      try {
        anchors.add(Counter.open("the threads", attr.toArray(), tid, cpus.getFirst().number));
      } catch (SystemCallException e) {
        if (!e.is(Errno.ESRCH)) {
          throw e;
        }
      }
    }
  }

  private void add(Opened event, Cpu cpu, Counter counter) {
    event.counters.add(counter);
    long id = counter.id();
    event.declared.ids().add(id);
    if (event.filter != null) {
      counter.filter(event.filter);
    }
    if (event.equals(machineTracker)) {
      Output output =
          connect(counter, cpu.tracking != null ? cpu.tracking : cpu.samples, SMALLEST_RING);
      drain.declare(output.ring, counter, id, null);
    } else if (event.equals(tracker)) {
      cpu.tracking = connect(counter, cpu.tracking, trackingSize);
      drain.declare(cpu.tracking.ring, counter, id, null);
    } else {
      delivery.addCounter(id, events.indexOf(event), cpu.number);
      cpu.samples = connect(counter, cpu.samples, ringSize);
      drain.declare(cpu.samples.ring, counter, id, event.layout);
      if (event.declared.attr().toAttr().isUnwound()) {
        cpu.unwound.add(counter);
      }
    }
    boolean waitsForDescription = kind == Kind.SCOPE && tracker != null && events.contains(event);
    if (kind != Kind.HELD_COMMAND && !waitsForDescription) {
      counter.enable();
    }
  }

  /** Call it once a scope's processes are described. That takes long, and samples would pile up. */
  public void beginSampling() {
    events.forEach(event -> event.counters.forEach(Counter::enable));
  }

  /** Has a counter write to a ring, which it maps if it is the first. */
  private Output connect(Counter counter, @Nullable Output existing, int size) {
    if (existing != null) {
      counter.shareRingOf(existing.owner);
      return existing;
    }
    try {
      Ring ring = new Ring(counter.descriptor(), size, arena);
      return new Output(drain.add(ring), ring, counter);
    } catch (SystemCallException e) {
      throw e.is(Errno.EPERM) || e.is(Errno.ENOMEM) ? new NoRoomForRing(e) : e;
    }
  }

  /** The events with the ids that they have so far. */
  public List<DeclaredEvent> declared() {
    List<DeclaredEvent> declared = new ArrayList<>();
    for (Opened event : events) {
      declared.add(event.declared);
    }
    return declared;
  }

  /** Readable when {@link #drain} should not wait for its time. */
  public Descriptor call() {
    return drain.call();
  }

  /**
   * Whether mappings and tasks share their rings with copies of stacks, and are lost with those.
   */
  public boolean copiesCrowdTracking() {
    return tracker == null && events.getFirst().layout.userStackSize() != 0;
  }

  /** How near the recorder is to dropping samples, from 0 to about 1. Any thread may ask. */
  public double backlog() {
    return drain.fullness();
  }

  /** Whether a new program is announced by {@link #call}, and need not be looked for. */
  public boolean callsForNewPrograms() {
    return tracker != null;
  }

  /** How many samples were dropped because the recorder was too far behind. */
  public long shed() {
    return drain.shed();
  }

  /** How many records of mappings and tasks are known to be lost. */
  public long lostTracking() {
    return drain.lostTracking();
  }

  public long longestRoundNanos() {
    return delivery.longestRoundNanos();
  }

  /**
   * Shows the records so far, in order of time. They have the times of {@link System#nanoTime},
   * also in a time namespace. A sample is as the kernel wrote it: see {@link
   * AttrBuilder#forKernel}.
   */
  public void drain(ObjLongConsumer<Bytes> action) {
    delivery.deliver(action, events.getFirst().declared);
  }

  /** Warns if much CPU time went unsampled, given each event's count and the samples lost. */
  public void tellOfUnsampledTime(List<Long> counts, long lost, Diagnostics diagnostics) {
    if (account != null) {
      account.tell(counts.get(accountedEvent), lost, diagnostics);
    }
  }

  void peek(ObjLongConsumer<Bytes> action) {
    drain.peek(action);
  }

  /** Stops counting, and returns each event's totals. */
  public List<Counter.Totals> stop() {
    delivery.stop();
    for (Opened event : withTracker()) {
      event.counters.forEach(Counter::disable);
    }
    List<Counter.Totals> totals = new ArrayList<>();
    for (Opened event : events) {
      long count = 0;
      long lost = totals.isEmpty() ? drain.shed() : 0;
      for (Counter counter : event.counters) {
        Counter.Totals part = counter.read();
        count += part.events();
        lost += part.lost();
      }
      totals.add(new Counter.Totals(count, lost));
    }
    return totals;
  }

  @Override
  public void close() {
    if (glances != null) {
      glances.close();
      glances = null;
    }
    drain.close();
    delivery.stop();
    if (arena.scope().isAlive()) {
      arena.close();
    }
    anchors.forEach(anchor -> anchor.descriptor().close());
    if (machineTracker != null) {
      machineTracker.counters.forEach(counter -> counter.descriptor().close());
    }
    for (Opened event : withTracker()) {
      for (Counter counter : event.counters) {
        counter.descriptor().close();
      }
    }
  }
}
