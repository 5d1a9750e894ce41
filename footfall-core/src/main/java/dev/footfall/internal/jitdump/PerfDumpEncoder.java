package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import java.util.List;

/** Writes the {@link PerfLayout}. */
record PerfDumpEncoder(DumpHeader header) implements DumpEncoder {
  @Override
  public void open(ByteSink out) {
    out.u32(PerfLayout.MAGIC).u32(PerfLayout.VERSION).u32(PerfLayout.HEADER_SIZE);
    out.u32(header.target().machine()).u32(header.signature()).u32(header.pid());
    out.u64(header.time()).u64(header.countsCycles() ? PerfLayout.CYCLES_FLAG : 0);
  }

  @Override
  public void event(CodeEvent event, ByteSink out) {
    switch (event) {
      case CodeEvent.Loaded loaded -> {
        writeLines(loaded, out);
        writeUnwind(loaded, out);
        writeLoad(loaded, out);
      }
      case CodeEvent.Moved moved -> writeMove(moved, out);
      case CodeEvent.Unloaded _ -> {}
    }
  }

  /** Lines count only before a load, so the function is loaded again. */
  @Override
  public void lines(CodeEvent.Loaded function, ByteSink out) {
    event(function, out);
  }

  @Override
  public void close(long time, ByteSink out) {
    RecordFrame.begin(out, PerfLayout.CLOSE, time).end();
  }

  private static void writeLines(CodeEvent.Loaded event, ByteSink out) {
    List<JitLines.Row> rows = event.function().lines().rows();
    if (rows.isEmpty()) {
      return;
    }
    RecordFrame frame = RecordFrame.begin(out, PerfLayout.LINES, event.time());
    // perf ends its table at the last entry, so without one at the end the last line covers
    // nothing.
    JitLines.Row last = rows.getLast();
    boolean closed = last.offset() >= event.function().size();
    out.u64(event.address()).u64(rows.size() + (closed ? 0 : 1));
    for (JitLines.Row row : rows) {
      writeRow(event.address() + row.offset(), row, out);
    }
    if (!closed) {
      writeRow(event.address() + event.function().size(), last, out);
    }
    frame.endPadded();
  }

  private static void writeRow(long address, JitLines.Row row, ByteSink out) {
    out.u64(address).u32(row.line()).u32(row.column()).cString(row.file());
  }

  private static void writeUnwind(CodeEvent.Loaded event, ByteSink out) {
    JitRecord.Unwind unwind = event.function().unwind();
    if (unwind != null) {
      long size = unwind.ehFrame().size() + unwind.header().size();
      RecordFrame frame = RecordFrame.begin(out, PerfLayout.UNWIND, event.time());
      out.u64(size).u64(unwind.header().size()).u64(unwind.ehFrame().size() == 0 ? 0 : size);
      out.bytes(unwind.ehFrame()).bytes(unwind.header());
      frame.endPadded();
    }
  }

  /** Never padded, and never without code: perf takes the record's last bytes for the code. */
  private void writeLoad(CodeEvent.Loaded event, ByteSink out) {
    JitFunction function = event.function();
    Bytes code = function.code();
    RecordFrame frame = begin(PerfLayout.LOAD, event, out);
    out.u64(event.address()).u64(function.size()).u64(function.load().index());
    out.cString(function.name()).bytes(code).zeros((int) (function.size() - code.size()));
    frame.end();
  }

  private void writeMove(CodeEvent.Moved event, ByteSink out) {
    RecordFrame frame = begin(PerfLayout.MOVE, event, out);
    out.u64(event.from()).u64(event.address());
    out.u64(event.function().size()).u64(event.function().load().index());
    frame.end();
  }

  private RecordFrame begin(int id, CodeEvent event, ByteSink out) {
    int tid = event.function().load().tid();
    RecordFrame frame = RecordFrame.begin(out, id, event.time());
    out.u32(header.pid()).u32(tid == 0 ? header.pid() : tid).u64(event.address());
    return frame;
  }
}
