package dev.footfall.internal.probe;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.perfdata.TracingData;
import dev.footfall.internal.probe.plan.KernelText;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.Probe;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A plan's probes while the kernel has them. Closing removes them, unless they are to be kept. */
public final class Placement implements AutoCloseable {
  private final Tracefs tracefs;
  private final String group;
  private final Diagnostics diagnostics;
  private final Deque<String> toRemove = new ArrayDeque<>();
  private final List<String> formats = new ArrayList<>();

  private Placement(Tracefs tracefs, String group, Diagnostics diagnostics) {
    this.tracefs = tracefs;
    this.group = group;
    this.diagnostics = diagnostics;
  }

  /** Defines all of the probes or none. They cost nothing until an event is opened on them. */
  public static Placement of(Plan plan, boolean keep, Diagnostics diagnostics) {
    if (plan.isa() != Isa.ofHost()) {
      throw new FootfallException(
          plan.binary().path()
              + ": is for another processor than this machine's; --print gives its definitions");
    }
    Placement placement =
        new Placement(Tracefs.open(), keep ? Plan.KEPT_GROUP : Groups.forNewRun(), diagnostics);
    try {
      Groups.removeOrphans(placement.tracefs, diagnostics);
      if (keep) {
        placement.requireFreeNames(plan);
      }
      placement.define(plan);
    } catch (RuntimeException e) {
      placement.close();
      throw e;
    }
    if (keep) {
      placement.toRemove.clear();
    }
    return placement;
  }

  /** The kernel's description of each probe's hits. */
  List<String> formats() {
    return formats;
  }

  byte[] tracingData() {
    return TracingData.encode(
        Host.pageSize(),
        tracefs.read("events/header_page"),
        tracefs.read("events/header_event"),
        group,
        formats);
  }

  /** The events on them must have been closed. */
  @Override
  public synchronized void close() {
    while (!toRemove.isEmpty()) {
      try {
        Groups.remove(tracefs, toRemove.pop());
      } catch (FootfallException e) {
        diagnostics.warn(e.getMessage() + "; the next run will remove it");
      }
    }
    tracefs.close();
  }

  /** The kernel would quietly add the new sites to the old probe. */
  private void requireFreeNames(Plan plan) {
    List<String> kept = Groups.kept(tracefs);
    for (Probe probe : plan.probes()) {
      if (kept.contains(probe.name())) {
        throw new FootfallException(
            "a probe named "
                + probe.name()
                + " is kept already; --remove it, or give another name with NAME=SPEC");
      }
    }
  }

  private void define(Plan plan) {
    String path = plan.path().toString();
    try (Descriptor file = Descriptor.open(plan.path(), Descriptor.O_RDONLY)) {
      // The kernel follows this link to the file itself, whatever characters its name has.
      String word = KernelText.isWord(path) ? path : "/proc/self/fd/" + file.number();
      for (Probe probe : plan.probes()) {
        String event = group + "/" + probe.name();
        toRemove.push(event);
        for (String line : probe.definitions(group, word)) {
          tracefs.command("the kernel refuses '" + line + "'", line);
        }
        formats.add(tracefs.read("events/" + event + "/format"));
      }
    }
  }
}
