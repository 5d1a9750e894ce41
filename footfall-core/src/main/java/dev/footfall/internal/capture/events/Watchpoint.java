package dev.footfall.internal.capture.events;

import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.SampleField;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/**
 * Has the processor watch one word for one thread's first write to it. That write costs the thread
 * one trap, which it cannot see, and later ones nothing.
 */
public final class Watchpoint implements AutoCloseable {
  private final Counter counter;
  private final Arena arena;
  private final Ring ring;

  private Watchpoint(Counter counter, Arena arena) {
    this.counter = counter;
    this.arena = arena;
    ring = new Ring(counter.descriptor(), Ring.PAGE_SIZE, arena);
    counter.enableForOneSample();
  }

  /** Null if the thread has ended, or the processor or a limit leaves no room for one. */
  @SuppressWarnings("MustBeClosedChecker") // the watchpoint closes the arena
  public static @Nullable Watchpoint on(int tid, long address) {
    AttrBuilder attr =
        Breakpoints.at(new AttrBuilder(0, 0), Breakpoints.ON_WRITE, address)
            .samples(SampleField.TIME)
            .clock(Clock.MONOTONIC.id())
            .flags(
                AttrBuilder.DISABLED | EventAttr.EXCLUDE_KERNEL | AttrBuilder.EXCLUDE_HYPERVISOR);
    Counter counter = null;
    Arena arena = Arena.ofShared();
    try {
      counter = Counter.open("a watchpoint", attr.toArray(), tid, Counter.ANY_CPU);
      return new Watchpoint(counter, arena);
    } catch (SystemCallException _) {
      arena.close();
      if (counter != null) {
        counter.descriptor().close();
      }
      return null;
    }
  }

  /** Whether the thread wrote the word before a time of {@link System#nanoTime}. */
  public boolean firedBefore(long time) {
    return ring.refresh() && ring.u64(RecordPatch.BODY) + TimeNamespace.OWN_OFFSET <= time;
  }

  @Override
  public void close() {
    arena.close();
    counter.descriptor().close();
  }
}
