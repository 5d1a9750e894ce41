package dev.footfall.internal.jitdump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.diagnostics.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.IdentityHashMap;

/** Prints a dump for people, with times as {@code perf script} prints them. */
public final class DumpListing {
  private static final int TIME_WIDTH = 20;
  private static final int KIND_WIDTH = 8;
  private static final int SIZE_WIDTH = 8;
  private static final int NANOS_DIGITS = 9;

  private final JitDump dump;
  private final boolean withLines;
  private final OutputStream out;
  private final JitDump.Clock clock;

  /** With {@code withLines}, each function is followed by its line table. */
  public DumpListing(JitDump dump, boolean withLines, OutputStream out) {
    this.dump = dump;
    this.withLines = withLines;
    this.out = out;
    clock = dump.clock();
  }

  /** Every record, in the file's order. */
  public void writeRecords(CodeHistory history) throws IOException {
    IdentityHashMap<JitRecord, JitFunction> functions = new IdentityHashMap<>();
    history.events().forEach(event -> functions.put(event.function().load(), event.function()));
    print(heading());
    for (JitRecord record : dump.records()) {
      String start = time(record.time());
      print(start + describe(record));
      JitFunction function = functions.get(record);
      if (function != null) {
        writeLines(function, start.length() + KIND_WIDTH);
      }
    }
  }

  /** The functions, by address. */
  public void writeLive(LiveCode live) throws IOException {
    for (LiveCode.Placed placed : live.all()) {
      print(function(placed.address(), placed.function().load()));
      writeLines(placed.function(), 0);
    }
  }

  private String heading() {
    DumpHeader header = dump.header();
    StringBuilder text = new StringBuilder("# ").append(DumpNames.title(header.format()));
    if (header.pid() != DumpNames.NO_PID) {
      text.append(", pid ").append(header.pid());
    }
    if (header.format() != JitFormat.PERF_MAP) {
      text.append(", ").append(header.target().bfdName(header.order()));
    }
    String times =
        switch (clock) {
          case MONOTONIC -> "monotonic clock";
          case WALL -> "wall clock";
          case CYCLES -> "times in cycles";
          case NONE -> "no times";
        };
    return text + ", " + times + ", " + Text.count(dump.records().size(), "record");
  }

  private static String describe(JitRecord record) {
    return switch (record) {
      case JitRecord.Load load -> kind("load") + function(load.address(), load);
      case JitRecord.Move move ->
          kind("move") + Text.hex(move.from()) + " to " + Text.hex(move.to());
      case JitRecord.Unload unload -> kind("unload") + Text.hex(unload.address());
      case JitRecord.LineInfo lines ->
          kind("lines") + Text.hex(lines.codeAddress()) + size(lines.count()) + "  entries";
      case JitRecord.Unwind unwind -> kind("unwind") + unwind.ehFrame().size() + " bytes";
      case JitRecord.Close _ -> "close";
      case JitRecord.Unknown unknown -> kind("unknown") + "id " + unknown.id();
    };
  }

  private static String function(long address, JitRecord.Load load) {
    return Text.hex(address) + size(load.size()) + "  " + load.name();
  }

  private void writeLines(JitFunction function, int indent) throws IOException {
    if (!withLines) {
      return;
    }
    for (JitLines.Row row : function.lines().rows()) {
      String file = row.file().isEmpty() ? "??" : row.file();
      String column = row.column() == 0 ? "" : ":" + row.column();
      String offset = " ".repeat(indent + 2) + "+" + Text.hex(row.offset());
      print(offset + "  " + file + ":" + row.line() + column);
    }
  }

  private String time(long time) {
    String digits = Long.toUnsignedString(time);
    if (clock == JitDump.Clock.NONE) {
      return "";
    }
    if (clock != JitDump.Clock.CYCLES) {
      digits = "0".repeat(Math.max(0, NANOS_DIGITS + 1 - digits.length())) + digits;
      int point = digits.length() - NANOS_DIGITS;
      digits = digits.substring(0, point) + '.' + digits.substring(point);
    }
    return rightAligned(digits, TIME_WIDTH) + "  ";
  }

  private static String kind(String name) {
    return name + " ".repeat(KIND_WIDTH - name.length());
  }

  private static String size(long size) {
    return " " + rightAligned(Long.toUnsignedString(size), SIZE_WIDTH);
  }

  private static String rightAligned(String text, int width) {
    return " ".repeat(Math.max(0, width - text.length())) + text;
  }

  private void print(String line) throws IOException {
    out.write(Text.printable(line).getBytes(UTF_8));
    out.write('\n');
  }
}
