package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.TaskRecord;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A line that tells of a change to a process. Its moment is its offset in the text. */
public sealed interface Sideband {
  long moment();

  record Mmap(long moment, MmapRecord mmap) implements Sideband {}

  record Comm(long moment, CommRecord comm) implements Sideband {}

  record Fork(long moment, TaskRecord task) implements Sideband {}

  /**
   * Reads what follows {@code PERF_RECORD_}. Null for other kinds of record, and for a malformed
   * line, which is then {@link Lines#failed}.
   */
  static @Nullable Sideband read(Lines line, long moment) {
    Sideband event = null;
    if (line.skip("MMAP2 ") || line.skip("MMAP ")) {
      event = new Mmap(moment, mmap(line));
    } else if (line.skip("COMM")) {
      event = new Comm(moment, comm(line));
    } else if (line.skip("FORK(")) {
      event = new Fork(moment, task(line));
    }
    return line.failed() ? null : event;
  }

  /** {@code 7/7: [0x1000(0x2000) @ 0 fe:00 21 0]: r-xp /bin/sh}, or with {@code <build id>}. */
  private static MmapRecord mmap(Lines line) {
    int pid = id(line, "/");
    int tid = id(line, ": [");
    long start = line.hex();
    line.skip("(");
    long size = line.hex();
    line.skip(") @");
    long offset = line.hex();
    String buildId = null;
    if (line.skip(" <")) {
      String word = line.word();
      buildId = word.substring(0, Math.max(0, word.indexOf('>')));
    } else {
      while (line.hasRemaining() && !line.word().endsWith("]:")) {
        line.skipSpace();
      }
    }
    boolean executable = line.word().contains("x");
    if (!line.hasRemaining()) {
      line.hex(); // marks the line as failed
    }
    return new MmapRecord(pid, tid, start, size, offset, executable, line.rest(), valid(buildId));
  }

  private static @Nullable String valid(@Nullable String buildId) {
    boolean whole = buildId != null && !buildId.isEmpty() && buildId.length() % 2 == 0;
    return buildId != null && whole && buildId.chars().allMatch(HexFormat::isHexDigit)
        ? buildId
        : null;
  }

  /** {@code : name:7/8}, after {@code exec} if there was one. */
  private static CommRecord comm(Lines line) {
    boolean exec = line.skip(" exec");
    line.skip(": ");
    long name = line.position();
    long ids = line.end();
    while (ids > name && line.bytes().u8(ids - 1) != ':') {
      ids--;
    }
    line.seek(ids);
    String text = line.bytes().string(name, Math.max(0, ids - 1 - name));
    return new CommRecord(id(line, "/"), id(line, ""), text, exec);
  }

  /** {@code pid:tid):(parent pid:parent tid)}. */
  private static TaskRecord task(Lines line) {
    int pid = id(line, ":");
    int tid = id(line, "):(");
    int parentPid = id(line, ":");
    return new TaskRecord(pid, parentPid, tid, id(line, ")"), false);
  }

  private static int id(Lines line, String separator) {
    line.skipSpace();
    int id = (int) (line.skip("-") ? -line.decimal() : line.decimal());
    line.skip(separator);
    return id;
  }
}
