package dev.footfall.internal.jitdump;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.diagnostics.Diagnostics;

/** Reads the {@link PerfLayout}. */
final class PerfDumpReader extends DumpReader {
  /** Some writers give the number of the specification's second revision. */
  static final int NEWEST_VERSION = 2;

  /** The first byte of an {@code .eh_frame_hdr}. An {@code .eh_frame} starts with an even one. */
  private static final int EH_HEADER_VERSION = 1;

  private final PerfRecordFinder finder;

  PerfDumpReader(Bytes bytes) {
    super(bytes);
    finder = new PerfRecordFinder(bytes);
  }

  @Override
  long nextRecord(long offset) {
    return finder.next(offset);
  }

  @Override
  JitDump read(Diagnostics diagnostics) {
    JitDump dump = super.read(diagnostics);
    finder.report(diagnostics);
    return dump;
  }

  @Override
  DumpHeader header() {
    Cursor fields =
        headerBytes(PerfLayout.HEADER_SIZE, NEWEST_VERSION)
            .cursor(HEADER_SIZE_OFFSET + Integer.BYTES);
    DumpMachine target = DumpMachine.ofMachine(fields.i32());
    int signature = fields.i32();
    int pid = fields.i32();
    long time = fields.u64();
    // LLVM's ORC leaves the flags uninitialised, so one that comes with others means nothing.
    boolean cycles = fields.u64() == PerfLayout.CYCLES_FLAG;
    return new DumpHeader(
        JitFormat.PERF_JITDUMP, target, bytes.order(), pid, time, cycles, signature);
  }

  @Override
  JitRecord record(int id, long time, Cursor fields) {
    return switch (id) {
      case PerfLayout.LOAD -> load(time, fields);
      case PerfLayout.MOVE -> move(time, fields);
      case PerfLayout.LINES -> lines(time, fields);
      case PerfLayout.CLOSE -> new JitRecord.Close(time);
      case PerfLayout.UNWIND -> unwind(time, fields);
      default -> new JitRecord.Unknown(time, id);
    };
  }

  private static JitRecord load(long time, Cursor fields) {
    int pid = fields.i32();
    int tid = fields.i32();
    long vma = fields.u64();
    long codeAddress = fields.u64();
    long size = fields.u64();
    long index = fields.u64();
    String name = fields.cString();
    long address = codeAddress == 0 ? vma : codeAddress; // perf goes by the code address
    // Where the bytes are left out, padding may remain.
    boolean absent = size > fields.remaining() && fields.remaining() < Long.BYTES;
    Bytes code = absent ? Bytes.EMPTY : fields.slice(size);
    return new JitRecord.Load(
        time, pid, tid, address, address, size, index, name, isBlank(code) ? Bytes.EMPTY : code);
  }

  /** The format has no way to leave the code out, so a writer without it fills in zeros. */
  private static boolean isBlank(Bytes code) {
    for (long i = 0; i < code.size(); i++) {
      if (code.u8(i) != 0) {
        return false;
      }
    }
    return true;
  }

  private static JitRecord move(long time, Cursor fields) {
    fields.skip(2 * Integer.BYTES); // pid and tid
    long vma = fields.u64();
    long from = fields.u64();
    long to = fields.u64();
    fields.skip(Long.BYTES); // the size, which a move cannot change
    return new JitRecord.Move(time, from, to == 0 ? vma : to, fields.u64());
  }

  private static JitRecord lines(long time, Cursor fields) {
    long codeAddress = fields.u64();
    int count = fields.count(fields.u64(), PerfLayout.LINE_ENTRY_SIZE + 1);
    return new JitRecord.LineInfo(time, codeAddress, count, fields.slice(fields.remaining()));
  }

  /**
   * The header comes first by the specification, but last from V8 and CPython, as perf wants it.
   */
  private static JitRecord unwind(long time, Cursor fields) {
    long size = fields.u64();
    long headerSize = fields.u64();
    fields.skip(Long.BYTES); // how much of it the process has mapped
    Bytes data = fields.slice(size);
    long frameSize = size - headerSize;
    return headerSize > 0 && data.u8(0) == EH_HEADER_VERSION
        ? new JitRecord.Unwind(time, data.slice(headerSize, frameSize), data.slice(0, headerSize))
        : new JitRecord.Unwind(time, data.slice(0, frameSize), data.slice(frameSize, headerSize));
  }
}
