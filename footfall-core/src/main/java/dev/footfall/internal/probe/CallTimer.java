package dev.footfall.internal.probe;

import dev.footfall.internal.model.Histogram;
import dev.footfall.internal.probe.plan.Probe;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Pairs entries with exits by their stack frame. That holds through recursion, and a call that an
 * exception or {@code longjmp} ended is simply replaced by the next one in its place.
 */
final class CallTimer {
  final Histogram times = new Histogram();

  private final Map<Hit.Call, Long> started = new HashMap<>();

  /** The kernel fires two probes on one instruction in any order. */
  private final Set<Long> leftAtOnce = new HashSet<>();

  CallTimer(Probe entry, Probe exit) {
    if (!exit.isKernelReturn()) {
      Set<Long> exits = new HashSet<>();
      exit.sites().forEach(site -> exits.add(site.address()));
      entry.sites().stream()
          .filter(site -> exits.contains(site.address()))
          .forEach(site -> leftAtOnce.add(site.entry()));
    }
  }

  void enter(Hit hit) {
    if (hit.site().restarts()) {
      started.putIfAbsent(hit.call(), hit.time());
    } else if (!hit.call().equals(Hit.Call.UNTIMED)) {
      started.put(hit.call(), hit.time());
    }
  }

  void exit(Hit hit) {
    Long start = started.remove(hit.call());
    if (leftAtOnce.contains(hit.site().entry())) {
      times.add(0);
    } else if (start != null) {
      times.add(Math.max(0, hit.time() - start));
    }
  }

  /** After a loss, an exit may belong to a later call than the entry that was last seen. */
  void forget() {
    started.clear();
  }
}
