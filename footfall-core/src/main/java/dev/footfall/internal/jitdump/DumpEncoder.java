package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.ByteSink;

/** Turns events into the records of one format. Each call appends whole records. */
public sealed interface DumpEncoder permits PerfDumpEncoder, OprofileDumpEncoder, PerfMapEncoder {
  /** The size of the largest function that can be written. */
  long MAX_FUNCTION_SIZE = 1 << 28;

  static DumpEncoder of(DumpHeader header) {
    return switch (header.format()) {
      case PERF_JITDUMP -> new PerfDumpEncoder(header);
      case OPROFILE_DUMP -> new OprofileDumpEncoder(header);
      case PERF_MAP -> new PerfMapEncoder();
    };
  }

  void open(ByteSink out);

  /** Writes what the format can hold of the event, which may be nothing. */
  void event(CodeEvent event, ByteSink out);

  /** Gives new lines to a function that is already loaded. */
  void lines(CodeEvent.Loaded function, ByteSink out);

  void close(long time, ByteSink out);
}
