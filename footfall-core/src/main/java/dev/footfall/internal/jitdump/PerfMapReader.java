package dev.footfall.internal.jitdump;

import dev.footfall.FootfallException;
import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.BadLines;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Reads a perf map: lines of {@code START SIZE NAME}, the numbers in hexadecimal. */
final class PerfMapReader {
  private PerfMapReader() {}

  static JitDump read(Bytes bytes, Diagnostics diagnostics) {
    int pid = DumpNames.pidInAnyName(Text.baseName(bytes.name()));
    List<JitRecord> loads = new ArrayList<>();
    BadLines bad = new BadLines();
    Lines lines = new Lines(bytes);
    while (lines.next()) {
      long address = lines.hex();
      boolean separated = lines.skipSpace();
      long size = lines.hex();
      if (separated && lines.skipSpace() && !lines.failed()) {
        loads.add(
            new JitRecord.Load(0, pid, 0, address, address, size, 0, lines.rest(), Bytes.EMPTY));
      } else {
        bad.add(lines.start());
      }
    }
    if (!bad.isEmpty() && loads.isEmpty()) {
      throw new FootfallException(
          bytes.name() + ": not a perf jitdump, an OProfile dump or a perf map");
    }
    bad.report(lines.bytes(), "not START SIZE NAME", diagnostics);
    DumpHeader header =
        new DumpHeader(
            JitFormat.PERF_MAP, DumpMachine.UNKNOWN, ByteOrder.LITTLE_ENDIAN, pid, 0, false, 0);
    return new JitDump(bytes, header, loads);
  }
}
