package dev.footfall.internal.capture.events;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.EventSet.Kind;
import dev.footfall.internal.capture.process.Scope;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The open events of a recording. An inherited event can have a ring only if it is bound to a CPU,
 * so there is a counter for each event, thread and CPU, and those of one CPU share its ring.
 */
public final class Counters implements AutoCloseable {
  /** Has the events opened on all that is recorded, at first and on each CPU that comes later. */
  interface Coverage {
    void extend(Counters counters, List<Integer> cpus);
  }

  /** Opens an event on one CPU. */
  private interface Opener {
    Counter open(String name, byte[] attr, int cpu);
  }

  private final EventSet events;
  private final Coverage coverage;
  private final RingSizes.Choice sizes;
  private final CoveredCpus covered = new CoveredCpus();
  private final Drain drain;
  private final CpuRings rings;
  private final Delivery delivery;
  private final List<Counter> anchors = new ArrayList<>();
  private final List<Breakpoints> breakpoints = new ArrayList<>();
  private @Nullable Glances glances;
  private @Nullable TimeAccount account;
  private int accountedEvent;

  /** How many events and breakpoints there have been. See {@link Duplicates#placeOf}. */
  private int kindsOfCounter;

  /** Whether a new counter is enabled at once. */
  private boolean isSampling;

  private Counters(EventSet events, Coverage coverage, RingSizes.Choice sizes) {
    this.events = events;
    this.coverage = coverage;
    this.sizes = sizes;
    drain = new Drain(events.timeFromEnd());
    rings = new CpuRings(sizes, drain);
    delivery = new Delivery(drain, events.timeFromEnd());
    kindsOfCounter = events.declared.size();
    isSampling = events.kind == Kind.RUNNING_THREADS;
  }

  /** Opens the events with the largest rings that the kernel grants, up to those wanted. */
  static Counters open(
      List<SampledEvent> events, Kind kind, RingSizes.Choice wanted, Coverage coverage) {
    for (RingSizes.Choice sizes = wanted; ; ) {
      Counters counters = new Counters(new EventSet(events, kind, sizes), coverage, sizes);
      try {
        counters.drain.start();
        coverage.extend(counters, counters.covered.takeNew());
        return counters;
      } catch (RuntimeException e) {
        counters.close();
        sizes = e instanceof CpuRings.NoRoom ? sizes.smaller() : null;
        if (sizes == null) {
          throw e;
        }
      }
    }
  }

  /** Adds a thread and whatever it starts from now on. False if it has ended. */
  boolean follow(int tid, List<Integer> cpus) {
    if (events.declared.getFirst().layout.type() == EventAttr.TYPE_TRACEPOINT) {
      anchor(tid, cpus.getFirst());
    }
    return openOn(
        cpus, events.withTracker(), (name, attr, cpu) -> Counter.open(name, attr, tid, cpu));
  }

  void cover(Scope scope, List<Integer> cpus) {
    Opener everywhere = (name, attr, cpu) -> Counter.open(name, attr, Counter.ANY_THREAD, cpu);
    if (scope.isMachine()) {
      openOn(cpus, events.withTracker(), everywhere);
    }
    for (Path directory : scope.cgroups()) {
      try (Descriptor cgroup = Descriptor.open(directory, Descriptor.O_RDONLY)) {
        openOn(
            cpus,
            events.withTracker(),
            (name, attr, cpu) -> new Counter(Descriptor.openCgroupEvent(name, attr, cgroup, cpu)));
      }
    }
    openOn(cpus, List.of(Objects.requireNonNull(events.machineTracker)), everywhere);
  }

  /** False if they were for a thread that has ended. */
  private boolean openOn(List<Integer> cpus, List<OpenEvent> wanted, Opener opener) {
    for (OpenEvent event : wanted) {
      for (int cpu : cpus) {
        try {
          if (event.attr != null) {
            add(event, cpu, opener.open(event.declared.name(), event.attr, cpu));
          }
        } catch (SystemCallException e) {
          if (e.is(Errno.ESRCH)) {
            return false;
          }
          // Where a processor has two kinds of core, an event may exist on one kind only.
          boolean isLastChance = event.parts.isEmpty() && cpu == cpus.getLast();
          boolean wentOffline = e.is(Errno.ENODEV) && events.kind == Kind.SCOPE;
          if (!(e.is(Errno.ENOENT) || wentOffline) || isLastChance) {
            throw e;
          } else if (wentOffline) {
            covered.missed(cpu);
          }
        }
      }
    }
    return true;
  }

  private void add(OpenEvent event, int cpu, Counter counter) {
    OpenEvent.Part part = event.add(counter, cpu);
    int index = events.declared.indexOf(event);
    // No thread inherits a scope's counters, so none has one twice.
    long place = events.kind == Kind.SCOPE ? Duplicates.NOWHERE : Duplicates.placeOf(index, cpu);
    rings.connect(
        part,
        index < 0
            ? Merger.Origin.TRACKER
            : new Merger.Origin(event.id(), event.layout, place, null));
    boolean mayWait = index >= 0 && events.tracker != null;
    if (isSampling || (events.kind == Kind.SCOPE && !mayWait)) {
      counter.enable();
    }
    if (event.equals(events.machineTracker)) {
      covered.watch(cpu, counter);
    }
  }

  /**
   * To save time, the kernel swaps the inherited events of related tasks. A uprobe still goes by an
   * event's first task, so one process's exit can take the breakpoints from another.
   */
  private void anchor(int tid, int cpu) {
    if (KernelFeature.NO_SWAPS.isPresent()) {
      AttrBuilder attr = KernelFeature.NO_SWAPS.addTo(Events.dummy()).flags(AttrBuilder.DISABLED);
      try {
        anchors.add(Counter.open("the threads", attr.toArray(), tid, cpu));
      } catch (SystemCallException e) {
        if (!e.is(Errno.ESRCH)) {
          throw e;
        }
      }
    }
  }

  /** Call it once a scope's processes are described. That takes long, and samples would pile up. */
  public void beginSampling() {
    events.declared.forEach(OpenEvent::enable);
  }

  /** Call it now and then while recording. Returns whether a CPU has come online. */
  public boolean coverNewCpus(Diagnostics diagnostics) {
    List<Integer> cpus = covered.takeNew();
    if (cpus.isEmpty()) {
      return false;
    }
    isSampling = true;
    try {
      coverage.extend(this, cpus);
      if (covered.missedAll(cpus)) {
        return false;
      }
      breakpoints.forEach(Breakpoints::coverNewCpus);
      diagnostics.note("a CPU came online, and up to a second on it was not recorded");
    } catch (FootfallException e) {
      diagnostics.warn("a CPU came online, and is not recorded in full: " + e.getMessage());
    }
    if (glances != null) {
      glances.close();
      List<Consumer<FreshSample>> actions = glances.actions;
      glances = null;
      actions.forEach(this::startGlances);
    }
    return true;
  }

  /** Call it once every thread is followed. It serves the first event that measures time. */
  void watchTime(Target target, int threads) {
    for (OpenEvent event : events.declared) {
      EventAttr attr = event.declared.attr().toAttr();
      if (account == null && event.attr != null && TimeAccount.suits(attr)) {
        account = new TimeAccount(event.declared, target, threads);
        accountedEvent = events.declared.indexOf(event);
        delivery.countTimeIn(account);
        if (ShortTasks.suits(attr)) {
          FineClock fine =
              new FineClock(EventSet.withoutTracking(event), rings.owners, sizes.samples());
          delivery.thinWith(new ShortTasks(event.declared, fine));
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
    OpenEvent owner = events.declared.get(event);
    int firstKind = kindsOfCounter;
    kindsOfCounter += addresses.size();
    breakpoints.removeIf(Breakpoints::isClosed);
    breakpoints.add(
        new Breakpoints(
            pid,
            addresses,
            owner.declared.attr().forKernel(),
            rings.owners,
            (id, breakpoint, cpu) -> {
              long place = Duplicates.placeOf(firstKind + breakpoint, cpu);
              drain.declare(id, new Merger.Origin(owner.id(), owner.layout, place, onHit));
            }));
    return breakpoints.getLast();
  }

  /** Has an action get each sample that is to be unwound, as {@link Glances} says. */
  public void startGlances(Consumer<FreshSample> action) {
    if (glances == null) {
      glances = new Glances(rings.sourcesOfGlances(events.declared));
    }
    glances.actions.add(action);
  }

  public void stopGlances(Consumer<FreshSample> action) {
    if (glances != null && glances.actions.remove(action) && glances.actions.isEmpty()) {
      glances.close();
      glances = null;
    }
  }

  public List<DeclaredEvent> declared() {
    List<DeclaredEvent> declared = new ArrayList<>();
    for (OpenEvent event : events.declared) {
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
    return events.tracker == null && events.declared.getFirst().layout.userStackSize() != 0;
  }

  /** How near the recorder is to dropping samples, from 0 to about 1. Any thread may ask. */
  public double backlog() {
    return drain.fullness();
  }

  /** Whether a new program is announced by {@link #call}, and need not be looked for. */
  public boolean callsForNewPrograms() {
    return events.tracker != null;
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
    delivery.deliver(action, events.declared.getFirst().declared);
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
    events.withTracker().forEach(OpenEvent::disable);
    List<Counter.Totals> totals = new ArrayList<>();
    for (OpenEvent event : events.declared) {
      Counter.Totals own = event.totals();
      long shed = totals.isEmpty() ? drain.shed() : 0;
      totals.add(new Counter.Totals(own.events(), own.lost() + shed));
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
    rings.close();
    anchors.forEach(anchor -> anchor.descriptor().close());
    events.all().forEach(OpenEvent::close);
  }
}
