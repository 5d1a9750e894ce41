package dev.footfall.internal.capture.events;

import dev.footfall.internal.perfdata.AttrBuilder;
import org.jspecify.annotations.Nullable;

/**
 * An event to record. Its attributes say what to count, how often, and what a sample holds; the
 * recorder adds the thread, the time, inheritance and the tracking of processes.
 *
 * @param madeUp whether a {@code RecordObserver} writes its samples, and the kernel does not know
 *     it
 * @param filter which hits of a tracepoint count, in the kernel's syntax; null for all
 */
public record SampledEvent(String name, AttrBuilder attr, boolean madeUp, @Nullable String filter) {
  public SampledEvent(String name, AttrBuilder attr, boolean madeUp) {
    this(name, attr, madeUp, null);
  }

  public SampledEvent(String name, AttrBuilder attr) {
    this(name, attr, false);
  }
}
