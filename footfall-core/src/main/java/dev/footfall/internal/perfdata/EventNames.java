package dev.footfall.internal.perfdata;

import java.util.List;

/** perf's names for the kernel's generic events. */
public final class EventNames {
  /** By {@code config}. */
  public static final List<String> HARDWARE =
      List.of(
          "cycles",
          "instructions",
          "cache-references",
          "cache-misses",
          "branches",
          "branch-misses",
          "bus-cycles",
          "stalled-cycles-frontend",
          "stalled-cycles-backend",
          "ref-cycles");

  /** By {@code config}. */
  public static final List<String> SOFTWARE =
      List.of(
          "cpu-clock",
          "task-clock",
          "page-faults",
          "context-switches",
          "cpu-migrations",
          "minor-faults",
          "major-faults",
          "alignment-faults",
          "emulation-faults",
          "dummy");

  private EventNames() {}

  /** A name for an event that its recording does not name. */
  static String of(EventAttr attr) {
    List<String> generic =
        switch (attr.type()) {
          case EventAttr.TYPE_HARDWARE -> HARDWARE;
          case EventAttr.TYPE_SOFTWARE -> SOFTWARE;
          default -> List.of();
        };
    long config = attr.config() & 0xffffffffL; // the upper half picks the PMU of a hybrid CPU
    String name =
        config < generic.size()
            ? generic.get((int) config)
            : "type" + attr.type() + "/config=0x" + Long.toHexString(attr.config()) + "/";
    if (attr.has(EventAttr.EXCLUDE_KERNEL) == attr.has(EventAttr.EXCLUDE_USER)) {
      return name;
    }
    return name + (attr.has(EventAttr.EXCLUDE_KERNEL) ? ":u" : ":k");
  }
}
