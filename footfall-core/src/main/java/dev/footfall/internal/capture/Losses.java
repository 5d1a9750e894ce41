package dev.footfall.internal.capture;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.SampleField;

/** Words what a recording has lost, each loss with a cure that fits its first event. */
final class Losses {
  private static final int SMALL_COPY = 8192;

  private final EventAttr event;
  private final Diagnostics diagnostics;

  Losses(EventAttr event, Diagnostics diagnostics) {
    this.event = event;
    this.diagnostics = diagnostics;
  }

  void inRings(long lost, long all) {
    String copyLess = "";
    if (event.isUnwound()) {
      copyLess = "copy no stacks with --call-graph fp, ";
    } else if (event.samples(SampleField.STACK_USER) && event.userStackSize() > SMALL_COPY) {
      copyLess = "copy less with --call-graph dwarf," + SMALL_COPY + ", ";
    }
    tell(
        lost,
        all,
        "the rings were full; " + fewer() + ", " + copyLess + "or raise -m and `ulimit -l`");
  }

  void inBacklog(long shed, long all) {
    String cheaper = event.isUnwound() ? ", or copy no stacks with --call-graph fp" : "";
    tell(shed, all, "they came faster than the recorder could take them; " + fewer() + cheaper);
  }

  void inStream(long shed, long all) {
    tell(shed, all, "the reader of standard output was too slow; record to a file, or " + fewer());
  }

  void ofTracking(long records) {
    if (records > 0) {
      diagnostics.warn(
          ("lost " + Text.count(records, "record") + " of mappings and threads, so some code of")
              + " short-lived processes may have no name and no callers; raise `ulimit -l`, or give"
              + " the recorder more CPU time");
    }
  }

  void ofThrottling(long times) {
    if (times > 0) {
      diagnostics.warn(
          ("the kernel paused sampling " + Text.count(times, "time") + "; " + fewer())
              + ", or raise kernel.perf_event_max_sample_rate");
    }
  }

  private void tell(long lost, long all, String cause) {
    if (lost > 0) {
      diagnostics.warn(
          "lost "
              + Text.count(lost, "sample")
              + " ("
              + Text.percent(lost, all)
              + ") because "
              + cause);
    }
  }

  private String fewer() {
    if (event.type() == EventAttr.TYPE_TRACEPOINT) {
      return "trace less";
    }
    return event.has(EventAttr.FREQ) ? "lower -F" : "raise -c";
  }
}
