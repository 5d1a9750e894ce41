package dev.footfall.internal.capture.events;

import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event with its counters. The recording knows it by one id, which all their records are given:
 * a header has no room for those of many threads and CPUs, nor for those of later counters.
 */
final class OpenEvent {
  /** One counter, with the id that the kernel has for it. */
  record Part(Counter counter, int cpu, long id) {}

  final DeclaredEvent declared;

  /** What the kernel is asked for; null if the event is made up. */
  final byte @Nullable [] attr;

  /** How the kernel writes its samples. */
  final EventAttr layout;

  final @Nullable String filter;
  final List<Part> parts = new ArrayList<>();

  OpenEvent(DeclaredEvent declared, byte @Nullable [] attr, @Nullable String filter) {
    this.declared = declared;
    this.attr = attr;
    this.filter = filter;
    layout = declared.attr().forKernel().toAttr();
  }

  /** Takes the counter over, also if this fails. */
  Part add(Counter counter, int cpu) {
    Part part = new Part(counter, cpu, counter.id());
    parts.add(part);
    if (declared.ids().isEmpty()) {
      declared.ids().add(part.id);
    }
    if (filter != null) {
      counter.filter(filter);
    }
    return part;
  }

  long id() {
    return declared.ids().getFirst();
  }

  void enable() {
    parts.forEach(part -> part.counter.enable());
  }

  void disable() {
    parts.forEach(part -> part.counter.disable());
  }

  Counter.Totals totals() {
    long count = 0;
    long lost = 0;
    for (Part part : parts) {
      Counter.Totals totals = part.counter.read();
      count += totals.events();
      lost += totals.lost();
    }
    return new Counter.Totals(count, lost);
  }

  void close() {
    parts.forEach(part -> part.counter.descriptor().close());
  }
}
