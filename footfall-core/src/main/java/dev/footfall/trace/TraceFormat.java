package dev.footfall.trace;

import java.nio.file.Path;
import java.util.List;

/** The formats that a {@link ProcessorTrace} can be written in. More may be added. */
public enum TraceFormat {
  /** Its size, totals, gaps and threads. See {@link TraceReader#json}. */
  SUMMARY,
  /** One line for each packet. */
  PACKETS,
  /** One line for each instruction that ran. */
  INSTRUCTIONS,
  /** One line for each block that ran. */
  BLOCKS,
  /** The exact range and branch counts of one binary. See {@link TraceReader#binary}. */
  COUNTS,
  /** A timeline of calls, in Perfetto's binary format. */
  PERFETTO;

  /** The format that a file's extension asks for, or else {@link #SUMMARY}. */
  public static TraceFormat forFile(Path file) {
    for (String extension : List.of(".pftrace", ".perfetto-trace", ".perfetto")) {
      if (file.toString().endsWith(extension)) {
        return PERFETTO;
      }
    }
    return SUMMARY;
  }
}
