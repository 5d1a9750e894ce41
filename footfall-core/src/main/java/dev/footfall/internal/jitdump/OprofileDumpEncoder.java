package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.elf.ElfFile;
import java.util.List;

/** Writes the {@link OprofileLayout}. */
record OprofileDumpEncoder(DumpHeader header) implements DumpEncoder {
  private static final int BFD_ARCH_X86 = 8;
  private static final int BFD_MACHINE_I386 = 4;
  private static final int BFD_MACHINE_X86_64 = 8;

  /** BFD's numbers for other processors vary with its release, so only their names are given. */
  @Override
  public void open(ByteSink out) {
    int start = out.size();
    int machine = header.target().machine();
    out.u32(OprofileLayout.MAGIC).u32(OprofileLayout.VERSION).u32(0);
    switch (machine) {
      case ElfFile.I386 -> out.u32(BFD_ARCH_X86).u32(BFD_MACHINE_I386);
      case ElfFile.X86_64 -> out.u32(BFD_ARCH_X86).u32(BFD_MACHINE_X86_64).u32(header.signature());
      default -> out.u32(0).u32(0).u32(header.signature());
    }
    out.u64(seconds(header.time())).cString(header.target().bfdName(header.order()));
    out.zeros(Math.floorMod(start - out.size(), OprofileLayout.ALIGNMENT));
    out.patch(start + DumpReader.HEADER_SIZE_OFFSET, out.size() - start, Integer.BYTES);
  }

  @Override
  public void event(CodeEvent event, ByteSink out) {
    switch (event) {
      case CodeEvent.Loaded _ -> writeLoad(event, out);
      case CodeEvent.Moved moved -> {
        writeUnload(moved.time(), moved.from(), out);
        writeLoad(event, out);
      }
      case CodeEvent.Unloaded _ -> writeUnload(event.time(), event.address(), out);
    }
  }

  @Override
  public void lines(CodeEvent.Loaded function, ByteSink out) {
    writeLines(function, function.function().lines().rows(), out);
  }

  @Override
  public void close(long time, ByteSink out) {
    RecordFrame.begin(out, OprofileLayout.CLOSE, seconds(time)).end();
  }

  private void writeLoad(CodeEvent event, ByteSink out) {
    JitFunction function = event.function();
    boolean withCode = function.code().size() > 0 && event.address() != 0;
    RecordFrame frame = RecordFrame.begin(out, OprofileLayout.LOAD, seconds(event.time()));
    out.u64(event.address()).u64(withCode ? event.address() : 0).u32(function.size()).u32(0);
    out.cString(function.name());
    if (withCode) {
      out.bytes(function.code());
    }
    frame.endPadded();
    List<JitLines.Row> rows = function.lines().rows();
    if (!rows.isEmpty()) {
      writeLines(event, rows, out);
    }
  }

  private void writeLines(CodeEvent event, List<JitLines.Row> rows, ByteSink out) {
    RecordFrame frame = RecordFrame.begin(out, OprofileLayout.LINES, seconds(event.time()));
    out.u64(event.address()).u32(rows.size()).u32(0);
    for (JitLines.Row row : rows) {
      out.unsigned(event.address() + row.offset(), header.target().wordSize());
      out.u32(row.line()).cString(row.file());
    }
    frame.endPadded();
  }

  private static void writeUnload(long time, long address, ByteSink out) {
    RecordFrame frame = RecordFrame.begin(out, OprofileLayout.UNLOAD, seconds(time));
    out.u64(address);
    frame.end();
  }

  private static long seconds(long time) {
    return time / JitDump.NANOS_PER_SECOND;
  }
}
