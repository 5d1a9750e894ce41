package dev.footfall.internal.capture.events;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.perfdata.AllocationEvent;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.EventNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the names of events as perf spells them. */
final class EventSyntax {
  private static final int TYPE_CACHE = 3;
  private static final int TYPE_RAW = 4;
  private static final String DEVICES = "/sys/bus/event_source/devices/";
  private static final List<String> CONFIG_FIELDS = List.of("config", "config1", "config2");

  private static final Map<String, String> ALIASES =
      Map.of(
          "cpu-cycles", "cycles",
          "branch-instructions", "branches",
          "faults", "page-faults",
          "cs", "context-switches",
          "migrations", "cpu-migrations");

  /** A cache event's config is its cache, its operation and whether it missed, a byte each. */
  private static final List<String> CACHES =
      List.of("l1-dcache", "l1-icache", "llc", "dtlb", "itlb", "branch", "node");

  private static final List<String> ACCESSES = List.of("loads", "stores", "prefetches");
  private static final List<String> MISSES =
      List.of("load-misses", "store-misses", "prefetch-misses");

  /**
   * An event as it was written.
   *
   * @param modifiers letters out of {@code ukpP}
   */
  record Parsed(AttrBuilder attr, String modifiers) {}

  private EventSyntax() {}

  /** Splits a list at the commas that are not between a PMU's slashes. */
  static List<String> split(String list) {
    List<String> names = new ArrayList<>();
    boolean inTerms = false;
    int start = 0;
    for (int i = 0; i <= list.length(); i++) {
      if (i == list.length() || (list.charAt(i) == ',' && !inTerms)) {
        names.add(list.substring(start, i));
        start = i + 1;
      } else if (list.charAt(i) == '/') {
        inTerms = !inTerms;
      }
    }
    return names;
  }

  static Parsed parse(String text) {
    int slash = text.indexOf('/');
    int end = slash < 0 ? text.indexOf(':') : text.indexOf('/', slash + 1);
    String modifiers = end < 0 ? "" : text.substring(end + 1).replace(":", "");
    AttrBuilder attr;
    if (slash < 0) {
      attr = generic(end < 0 ? text : text.substring(0, end));
    } else {
      attr = end < 0 ? null : ofPmu(text, text.substring(0, slash), text.substring(slash + 1, end));
    }
    Parsed tracepoint = attr == null ? Tracepoints.parse(text) : null;
    if (tracepoint != null) {
      return tracepoint;
    }
    if (text.equals(AllocationEvent.NAME) || text.equals(WallState.EVENT)) {
      throw new FootfallException("the event " + text + " is recorded with --" + text);
    }
    if (attr == null || !(modifiers.isEmpty() || modifiers.matches("[ukpP]+"))) {
      throw new FootfallException(
          ("unknown event '" + text + "'; try " + String.join(", ", EventNames.HARDWARE))
              + ", cpu-clock, page-faults, context-switches, LLC-load-misses, rHEX, PMU/TERMS/"
              + " or a tracepoint such as sched:sched_switch, each with :u, :k or :p if you like");
    }
    return new Parsed(attr, modifiers);
  }

  private static @Nullable AttrBuilder generic(String given) {
    String name = ALIASES.getOrDefault(given, given).toLowerCase(Locale.ROOT);
    if (EventNames.HARDWARE.contains(name)) {
      return new AttrBuilder(EventAttr.TYPE_HARDWARE, EventNames.HARDWARE.indexOf(name));
    }
    if (EventNames.SOFTWARE.contains(name)) {
      return new AttrBuilder(EventAttr.TYPE_SOFTWARE, EventNames.SOFTWARE.indexOf(name));
    }
    for (int cache = 0; cache < CACHES.size(); cache++) {
      String prefix = CACHES.get(cache) + "-";
      String rest = name.startsWith(prefix) ? name.substring(prefix.length()) : "";
      int operation = Math.max(ACCESSES.indexOf(rest), MISSES.indexOf(rest));
      if (operation >= 0) {
        return new AttrBuilder(
            TYPE_CACHE, cache | operation << 8 | (MISSES.contains(rest) ? 1 << 16 : 0));
      }
    }
    return name.matches("r[0-9a-f]{1,16}")
        ? new AttrBuilder(TYPE_RAW, Long.parseUnsignedLong(name.substring(1), 16))
        : null;
  }

  private static AttrBuilder ofPmu(String event, String pmu, String terms) {
    String type = KernelFiles.text(DEVICES + pmu + "/type");
    if (type == null) {
      throw new FootfallException(event + ": there is no PMU '" + pmu + "' in " + DEVICES);
    }
    long[] configs = new long[CONFIG_FIELDS.size()];
    for (String term : terms.split(",", 0)) {
      String named = term.isEmpty() ? "" : KernelFiles.text(DEVICES + pmu + "/events/" + term);
      for (String part : (named == null ? term : named).split(",", 0)) {
        if (!part.isEmpty()) {
          setTerm(event, pmu, part, configs);
        }
      }
    }
    return new AttrBuilder(Integer.parseInt(type), configs[0]).extraConfig(configs[1], configs[2]);
  }

  /** A PMU says where a term's bits go, for example {@code config:0-7,32-35}. */
  private static void setTerm(String event, String pmu, String term, long[] configs) {
    String[] nameAndValue = term.split("=", 2);
    String name = nameAndValue[0];
    String format =
        CONFIG_FIELDS.contains(name)
            ? name + ":0-63"
            : KernelFiles.text(DEVICES + pmu + "/format/" + name);
    int colon = format == null ? -1 : format.indexOf(':');
    if (format == null || colon < 0 || !CONFIG_FIELDS.contains(format.substring(0, colon))) {
      throw new FootfallException(event + ": " + pmu + " has no event or term '" + name + "'");
    }
    long value = nameAndValue.length == 1 ? 1 : number(event, nameAndValue[1]);
    int field = CONFIG_FIELDS.indexOf(format.substring(0, colon));
    for (int bit : KernelFiles.ranges(format.substring(colon + 1))) {
      configs[field] = (configs[field] & ~(1L << bit)) | (value & 1) << bit;
      value >>>= 1;
    }
    if (value != 0) {
      throw new FootfallException(event + ": the value of '" + name + "' is too large");
    }
  }

  private static long number(String event, String text) {
    try {
      return text.startsWith("0x")
          ? Long.parseUnsignedLong(text.substring(2), 16)
          : Long.parseUnsignedLong(text);
    } catch (NumberFormatException e) {
      throw new FootfallException(event + ": '" + text + "' is not a number");
    }
  }
}
