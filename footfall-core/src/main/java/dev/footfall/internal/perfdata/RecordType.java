package dev.footfall.internal.perfdata;

import java.util.Map;

/** The values of a record header's type field. */
public final class RecordType {
  public static final int MMAP = 1;
  public static final int LOST = 2;
  public static final int COMM = 3;
  public static final int EXIT = 4;
  public static final int THROTTLE = 5;
  public static final int UNTHROTTLE = 6;
  public static final int FORK = 7;
  public static final int SAMPLE = 9;
  public static final int MMAP2 = 10;
  public static final int AUX = 11;
  public static final int ITRACE_START = 12;
  public static final int LOST_SAMPLES = 13;
  public static final int SWITCH = 14;
  public static final int SWITCH_CPU_WIDE = 15;
  public static final int NAMESPACES = 16;
  public static final int KSYMBOL = 17;
  public static final int CGROUP = 19;
  public static final int TEXT_POKE = 20;
  public static final int CALLCHAIN_DEFERRED = 22;

  /** The first type that the recorder makes. From here on records carry no sample id. */
  public static final int ATTR = 64;

  public static final int EVENT_TYPE = 65;
  public static final int TRACING_DATA = 66;
  public static final int BUILD_ID = 67;
  public static final int FINISHED_ROUND = 68;
  public static final int ID_INDEX = 69;
  public static final int AUXTRACE_INFO = 70;
  public static final int AUXTRACE = 71;
  public static final int EVENT_UPDATE = 78;
  public static final int TIME_CONV = 79;
  public static final int FEATURE = 80;
  public static final int COMPRESSED = 81;
  public static final int FINISHED_INIT = 82;
  public static final int COMPRESSED2 = 83;

  /** The names of consecutive types, by the first type of each run. */
  private static final Map<Integer, String> NAMES =
      Map.of(
          MMAP,
          "MMAP LOST COMM EXIT THROTTLE UNTHROTTLE FORK READ SAMPLE MMAP2 AUX ITRACE_START"
              + " LOST_SAMPLES SWITCH SWITCH_CPU_WIDE NAMESPACES KSYMBOL BPF_EVENT CGROUP TEXT_POKE"
              + " AUX_OUTPUT_HW_ID CALLCHAIN_DEFERRED",
          ATTR,
          "ATTR EVENT_TYPE TRACING_DATA BUILD_ID FINISHED_ROUND ID_INDEX AUXTRACE_INFO AUXTRACE"
              + " AUXTRACE_ERROR THREAD_MAP CPU_MAP STAT_CONFIG STAT STAT_ROUND EVENT_UPDATE"
              + " TIME_CONV FEATURE COMPRESSED FINISHED_INIT COMPRESSED2 BPF_METADATA");

  private static final int BPF_METADATA = 84;

  private RecordType() {}

  public static boolean isKnown(int type) {
    return (type >= MMAP && type <= CALLCHAIN_DEFERRED) || (type >= ATTR && type <= BPF_METADATA);
  }

  public static String name(int type) {
    if (!isKnown(type)) {
      return "type " + Integer.toUnsignedString(type);
    }
    int first = type < ATTR ? MMAP : ATTR;
    return NAMES.getOrDefault(first, "").split(" ", -1)[type - first];
  }
}
