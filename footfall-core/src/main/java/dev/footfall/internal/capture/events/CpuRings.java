package dev.footfall.internal.capture.events;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.perfdata.EventAttr;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Each CPU's ring for samples, and perhaps another for mappings and tasks. The first counter to
 * need one maps it, and the others share it.
 */
final class CpuRings implements AutoCloseable {
  /** The limits on locked memory do not allow a ring of that size. */
  static final class NoRoom extends FootfallException {
    private static final long serialVersionUID = 1L;

    NoRoom(SystemCallException cause) {
      super(cause.getMessage() + "; " + RingSizes.cure());
    }
  }

  /** A ring, its number in the drain, and the counter through which it is mapped. */
  private record Output(Ring ring, int number, Counter owner) {}

  /** By CPU, the counters whose rings take samples. It grows with the CPUs. */
  final Map<Integer, Counter> owners = new TreeMap<>();

  private final Arena arena = Arena.ofShared();
  private final Map<Integer, Output> forSamples = new HashMap<>();
  private final Map<Integer, Output> forTracking = new HashMap<>();
  private final RingSizes.Choice sizes;
  private final Drain drain;

  CpuRings(RingSizes.Choice sizes, Drain drain) {
    this.sizes = sizes;
    this.drain = drain;
  }

  void connect(OpenEvent.Part part, Merger.Origin origin) {
    boolean isApart = origin.onlyTracks() && sizes.tracking() != 0;
    Map<Integer, Output> outputs = isApart ? forTracking : forSamples;
    Output output = outputs.get(part.cpu());
    if (output != null) {
      part.counter().shareRingOf(output.owner);
    } else {
      output = map(part.counter(), isApart ? sizes.tracking() : sizes.samples());
      outputs.put(part.cpu(), output);
      if (!isApart) {
        owners.put(part.cpu(), part.counter());
      }
    }
    drain.declare(part.id(), origin);
    drain.watch(output.number, part.counter());
  }

  /** Where the samples of the events that are to be unwound come from. */
  List<Glances.Source> sourcesOfGlances(List<OpenEvent> events) {
    LongObjectHashMap<EventAttr> layouts = new LongObjectHashMap<>();
    Map<Integer, List<Counter>> unwound = new TreeMap<>();
    for (OpenEvent event : events) {
      boolean isUnwound = event.declared.attr().toAttr().isUnwound();
      for (OpenEvent.Part part : event.parts) {
        layouts.put(part.id(), event.layout);
        if (isUnwound && forSamples.containsKey(part.cpu())) {
          unwound.computeIfAbsent(part.cpu(), _ -> new ArrayList<>()).add(part.counter());
        }
      }
    }
    List<Glances.Source> sources = new ArrayList<>();
    unwound.forEach((cpu, counters) -> {
      Ring ring = Objects.requireNonNull(forSamples.get(cpu)).ring;
      sources.add(new Glances.Source(cpu, counters, new FreshSample(ring, layouts)));
    });
    return sources;
  }

  private Output map(Counter counter, int size) {
    try {
      Ring ring = new Ring(counter.descriptor(), size, arena);
      return new Output(ring, drain.add(ring), counter);
    } catch (SystemCallException e) {
      throw e.is(Errno.EPERM) || e.is(Errno.ENOMEM) ? new NoRoom(e) : e;
    }
  }

  @Override
  public void close() {
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }
}
