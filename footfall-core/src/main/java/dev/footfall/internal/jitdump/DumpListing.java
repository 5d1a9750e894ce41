package dev.footfall.internal.jitdump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.diagnostics.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;

/** Prints a dump for people, with times as {@code perf script} prints them. */
public final class DumpListing {
  private static final int TIME_WIDTH = 20;
  private static final int KIND_WIDTH = 8;
  private static final int SIZE_WIDTH = 8;
  private static final int NANOS_DIGITS = 9;
  private static final int BUFFER_SIZE = 1 << 14;

  private final JitDump dump;
  private final boolean withLines;
  private final OutputStream out;
  private final JitDump.Clock clock;
  private final StringBuilder text = new StringBuilder();

  /** With {@code withLines}, each function is followed by its line table. */
  public DumpListing(JitDump dump, boolean withLines, OutputStream out) {
    this.dump = dump;
    this.withLines = withLines;
    this.out = out;
    clock = dump.clock();
  }

  /** Every record, in the file's order. */
  public void writeRecords(CodeHistory history) throws IOException {
    Iterator<JitFunction> functions = history.functions().iterator();
    text.append(heading());
    endLine();
    for (JitRecord record : dump.records()) {
      int start = text.length();
      time(record.time());
      int indent = text.length() - start + KIND_WIDTH;
      describe(record);
      endLine();
      if (record instanceof JitRecord.Load) {
        writeLines(functions.next(), indent);
      }
    }
    flush();
  }

  /** The functions, by address. */
  public void writeLive(LiveCode live) throws IOException {
    for (LiveCode.Placed placed : live.all()) {
      function(placed.address(), placed.function().load());
      endLine();
      writeLines(placed.function(), 0);
    }
    flush();
  }

  private String heading() {
    DumpHeader header = dump.header();
    StringBuilder title = new StringBuilder("# ").append(DumpNames.title(header.format()));
    if (header.pid() != DumpNames.NO_PID) {
      title.append(", pid ").append(header.pid());
    }
    if (header.format() != JitFormat.PERF_MAP) {
      title.append(", ").append(header.target().bfdName(header.order()));
    }
    String times =
        switch (clock) {
          case MONOTONIC -> "monotonic clock";
          case WALL -> "wall clock";
          case CYCLES -> "times in cycles";
          case NONE -> "no times";
        };
    return title + ", " + times + ", " + Text.count(dump.records().size(), "record");
  }

  private void describe(JitRecord record) {
    switch (record) {
      case JitRecord.Load load -> {
        kind("load");
        function(load.address(), load);
      }
      case JitRecord.Move move ->
          kind("move").append(Text.hex(move.from())).append(" to ").append(Text.hex(move.to()));
      case JitRecord.Unload unload -> kind("unload").append(Text.hex(unload.address()));
      case JitRecord.LineInfo lines -> {
        kind("lines");
        addressAndSize(lines.codeAddress(), lines.count()).append("entries");
      }
      case JitRecord.Unwind unwind ->
          kind("unwind").append(unwind.ehFrame().size()).append(" bytes");
      case JitRecord.Close _ -> text.append("close");
      case JitRecord.Unknown unknown -> kind("unknown").append("id ").append(unknown.id());
    }
  }

  private void function(long address, JitRecord.Load load) {
    addressAndSize(address, load.size()).append(Text.printable(load.name()));
  }

  private void writeLines(JitFunction function, int indent) throws IOException {
    if (!withLines) {
      return;
    }
    String file = "";
    String shown = "??";
    for (JitLines.Row row : function.lines().rows()) {
      if (!row.file().equals(file)) {
        file = row.file();
        shown = file.isEmpty() ? "??" : Text.printable(file);
      }
      text.repeat(' ', indent + 2).append("+0x").append(Long.toHexString(row.offset()));
      text.append("  ").append(shown).append(':').append(row.line());
      if (row.column() != 0) {
        text.append(':').append(row.column());
      }
      endLine();
    }
  }

  private void time(long time) {
    if (clock == JitDump.Clock.NONE) {
      return;
    }
    String digits = Long.toUnsignedString(time);
    if (clock == JitDump.Clock.CYCLES) {
      rightAligned(digits, TIME_WIDTH);
    } else {
      digits =
          digits.length() > NANOS_DIGITS
              ? digits
              : "0".repeat(NANOS_DIGITS + 1 - digits.length()) + digits;
      rightAligned(digits, TIME_WIDTH - 1).insert(text.length() - NANOS_DIGITS, '.');
    }
    text.append("  ");
  }

  private StringBuilder kind(String name) {
    return text.append(name).repeat(' ', KIND_WIDTH - name.length());
  }

  private StringBuilder addressAndSize(long address, long size) {
    text.append("0x").append(Long.toHexString(address)).append(' ');
    return rightAligned(Long.toUnsignedString(size), SIZE_WIDTH).append("  ");
  }

  private StringBuilder rightAligned(String field, int width) {
    return text.repeat(' ', Math.max(0, width - field.length())).append(field);
  }

  private void endLine() throws IOException {
    if (text.append('\n').length() >= BUFFER_SIZE) {
      flush();
    }
  }

  private void flush() throws IOException {
    out.write(text.toString().getBytes(UTF_8));
    text.setLength(0);
  }
}
