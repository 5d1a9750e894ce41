package dev.footfall.internal.probe;

import dev.footfall.internal.model.Histogram;
import dev.footfall.internal.probe.plan.Probe;
import dev.footfall.internal.probe.plan.Use;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Pairs entries with exits by their stack frame. That holds through recursion, and a call that an
 * exception or {@code longjmp} ended is simply replaced by the next one in its place.
 */
final class CallTimer {
  Histogram times = new Histogram();

  /** The times up to a tail call, of the calls whose return could not be seen. */
  final Histogram cutShort = new Histogram();

  private final Map<Hit.Call, Long> started = new HashMap<>();

  /** The kernel fires two probes on one instruction in any order. */
  private final Set<Long> entries = new HashSet<>();

  CallTimer(Probe entry) {
    entry.sites().forEach(site -> entries.add(site.address()));
  }

  void enter(Hit hit) {
    if (hit.site().use() == Use.HIT_OR_TURN) {
      started.putIfAbsent(hit.call(), hit.time());
    } else if (!hit.call().equals(Hit.Call.UNTIMED)) {
      started.put(hit.call(), hit.time());
    }
  }

  void exit(Hit hit) {
    Long start = started.remove(hit.call());
    Histogram kind = hit.site().use() == Use.JUMP && !hit.isAfterJump() ? cutShort : times;
    if (!hit.probe().isKernelReturn()
        && !hit.isAfterJump()
        && entries.contains(hit.site().address())) {
      kind.add(0);
    } else if (start != null) {
      kind.add(Math.max(0, hit.time() - start));
    }
  }

  /** After a loss, an exit may belong to a later call than the entry that was last seen. */
  void forget() {
    started.clear();
  }
}
