package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.parallel.Lazy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The optional sections that describe the machine and the run. A damaged one reads as absent. */
public final class Features {
  public static final int TRACING_DATA = 1;
  public static final int BUILD_ID = 2;
  public static final int HOSTNAME = 3;
  public static final int OS_RELEASE = 4;
  public static final int VERSION = 5;
  public static final int ARCH = 6;
  public static final int NR_CPUS = 7;
  public static final int CPU_DESCRIPTION = 8;
  public static final int CPU_ID = 9;
  public static final int COMMAND_LINE = 11;
  public static final int EVENT_DESC = 12;
  public static final int BRANCH_STACK = 15;
  public static final int GROUP_DESC = 17;
  public static final int AUXTRACE = 18;
  public static final int SAMPLE_TIME = 21;
  public static final int DIR_FORMAT = 24;
  public static final int COMPRESSED = 27;
  public static final int CLOCK_DATA = 29;

  /** Our own, at the far end of the numbers, where perf ignores it. */
  public static final int DART_CLASSES = 255;

  /** Also our own: a version, a count, and a process id and a {@link #clockLead} for each. */
  static final int CLOCK_LEADS = 254;

  static final int CLOCK_LEADS_VERSION = 1;

  static final int HIGHEST = 255;

  private static final int LAST_KNOWN = 31;

  /** One moment as the wall clock and as the recording's clock gave it, in nanoseconds. */
  public record ClockReference(int clockId, long wallClock, long recordingClock) {}

  /** The times of the first and the last sample; both 0 if there is none. */
  public record TimeSpan(long first, long last) {}

  /** Events that were scheduled together: {@code size} of them, from index {@code leader} on. */
  public record Group(String name, int leader, int size) {}

  private final Map<Integer, Bytes> sections = new TreeMap<>();
  private final List<BuildIdEntry> buildIds = new ArrayList<>();
  private final Diagnostics diagnostics;

  /** Parsed once, since each of thousands of events looks for its own. */
  private final Lazy<List<Group>> groups =
      new Lazy<>(
          () -> List.copyOf(list(GROUP_DESC, in -> new Group(readString(in), in.i32(), in.i32()))));

  Features(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
  }

  /**
   * Whether a feature is also written as a record. perf refuses ours there, and has records of
   * other types for these three.
   */
  static boolean isAnnounced(int feature) {
    return feature <= LAST_KNOWN
        && feature != TRACING_DATA
        && feature != BUILD_ID
        && feature != EVENT_DESC;
  }

  /** The unparsed section, or null. */
  public @Nullable Bytes section(int feature) {
    return sections.get(feature);
  }

  /** A feature that is one string, such as {@link #ARCH}, or null. */
  public @Nullable String text(int feature) {
    return parse(feature, Features::readString);
  }

  public List<String> commandLine() {
    return list(COMMAND_LINE, Features::readString);
  }

  public List<Group> groups() {
    return groups.get();
  }

  public @Nullable ClockReference clockReference() {
    return parse(
        CLOCK_DATA,
        in -> {
          in.skip(4); // version
          return new ClockReference(in.i32(), in.u64(), in.u64());
        });
  }

  public @Nullable TimeSpan timeSpan() {
    return parse(SAMPLE_TIME, in -> new TimeSpan(in.u64(), in.u64()));
  }

  /** By how many nanoseconds a time namespace put a process's clock ahead of the recording's. */
  public long clockLead(int pid) {
    Long lead = parse(CLOCK_LEADS, in -> readClockLead(in, pid));
    return lead == null ? 0 : lead;
  }

  private long readClockLead(Cursor in, int pid) {
    int version = in.i32();
    if (version != CLOCK_LEADS_VERSION) {
      diagnostics.warn(
          "the clocks of time namespaces are stored in version "
              + version
              + ", which needs a newer footfall");
      return 0;
    }
    for (long left = in.u32(); left > 0; left--) {
      int process = in.i32();
      long lead = in.u64();
      if (process == pid) {
        return lead;
      }
    }
    return 0;
  }

  public List<BuildIdEntry> buildIds() {
    return List.copyOf(buildIds);
  }

  /** The numbers of the features that are newer than this reader. */
  public List<Integer> unknown() {
    List<Integer> unknown = new ArrayList<>();
    for (Map.Entry<Integer, Bytes> section : sections.entrySet()) {
      // A pipe ends its features with an empty one whose number is one past the last.
      if (section.getKey() > LAST_KNOWN
          && section.getKey() != DART_CLASSES
          && section.getKey() != CLOCK_LEADS
          && section.getValue().size() > 0) {
        unknown.add(section.getKey());
      }
    }
    return unknown;
  }

  void add(int feature, Bytes section) {
    sections.put(feature, section);
    if (feature == BUILD_ID) {
      for (Cursor in = section.cursor(0); in.hasRemaining(); ) {
        addBuildId(in.slice(section.u16(in.position() + 6)));
      }
    }
  }

  void addBuildId(Bytes entry) {
    buildIds.add(BuildIdEntry.read(entry));
  }

  static String readString(Cursor in) {
    Bytes field = in.slice(in.u32());
    return field.paddedString(0, field.size());
  }

  private <T> List<T> list(int feature, Function<Cursor, T> item) {
    List<T> items = parse(feature, in -> readList(in, item));
    return items == null ? List.of() : items;
  }

  private static <T> List<T> readList(Cursor in, Function<Cursor, T> item) {
    List<T> items = new ArrayList<>();
    for (int left = in.count(in.u32(), 4); left > 0; left--) {
      items.add(item.apply(in));
    }
    return items;
  }

  private <T> @Nullable T parse(int feature, Function<Cursor, T> parser) {
    Bytes section = sections.get(feature);
    try {
      return section == null ? null : parser.apply(section.cursor(0));
    } catch (MalformedException e) {
      diagnostics.damage(e.getMessage() + "; header feature " + feature + " is lost");
      return null;
    }
  }
}
