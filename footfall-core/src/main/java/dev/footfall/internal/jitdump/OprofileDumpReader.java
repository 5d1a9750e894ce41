package dev.footfall.internal.jitdump;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Text;
import java.util.concurrent.TimeUnit;

/** Reads the {@link OprofileLayout}. */
final class OprofileDumpReader extends DumpReader {
  private static final int PADDING_OFFSET = 20;
  private static final int MINIMUM_HEADER_SIZE = 32;

  /** Where the target's name starts on i386, which aligns the time before it to 4 bytes only. */
  private static final int PACKED_TARGET_OFFSET = 28;

  private final DumpHeader header;

  OprofileDumpReader(Bytes bytes) {
    super(bytes);
    Bytes fields = headerBytes(MINIMUM_HEADER_SIZE, OprofileLayout.VERSION);
    boolean packed = fields.string(PACKED_TARGET_OFFSET, 3).equals("elf");
    Cursor rest = fields.cursor(PADDING_OFFSET);
    int signature = packed ? 0 : rest.i32();
    long time = TimeUnit.SECONDS.toNanos(rest.u64());
    DumpMachine target =
        DumpMachine.ofBfdName(fields.paddedString(rest.position(), rest.remaining()));
    int pid = DumpNames.pidInAnyName(Text.baseName(bytes.name()));
    header =
        new DumpHeader(JitFormat.OPROFILE_DUMP, target, bytes.order(), pid, time, false, signature);
  }

  @Override
  DumpHeader header() {
    return header;
  }

  @Override
  JitRecord record(int id, long seconds, Cursor fields) {
    long time = TimeUnit.SECONDS.toNanos(seconds);
    return switch (id) {
      case OprofileLayout.LOAD -> load(time, fields);
      case OprofileLayout.UNLOAD -> new JitRecord.Unload(time, fields.u64());
      case OprofileLayout.CLOSE -> new JitRecord.Close(time);
      case OprofileLayout.LINES -> lines(time, fields);
      default -> new JitRecord.Unknown(time, id);
    };
  }

  /** A line record's size is 0 until its writer comes back to it, so its entries must tell. */
  @Override
  long recordSize(long offset) {
    long size = super.recordSize(offset);
    if (size != 0 || bytes.i32(offset) != OprofileLayout.LINES) {
      return size;
    }
    try {
      Cursor fields = bytes.cursor(offset + RECORD_HEADER_SIZE + Long.BYTES);
      for (int left = entryCount(fields); left > 0; left--) {
        fields.skip(entrySize());
        fields.skipCString();
      }
      long length = fields.position() - offset;
      return length + Math.floorMod(-length, OprofileLayout.ALIGNMENT);
    } catch (MalformedException _) {
      return 0;
    }
  }

  private JitRecord load(long time, Cursor fields) {
    long address = fields.u64();
    long codeAddress = fields.u64();
    long size = fields.u32();
    fields.skip(Integer.BYTES);
    String name = fields.cString();
    return codeAddress == 0
        ? new JitRecord.Load(time, header.pid(), 0, address, address, size, 0, name, Bytes.EMPTY)
        : new JitRecord.Load(
            time, header.pid(), 0, address, codeAddress, size, 0, name, fields.slice(size));
  }

  private JitRecord lines(long time, Cursor fields) {
    long codeAddress = fields.u64();
    int count = entryCount(fields);
    return new JitRecord.LineInfo(time, codeAddress, count, fields.slice(fields.remaining()));
  }

  private int entryCount(Cursor fields) {
    long count = fields.u32();
    fields.skip(Integer.BYTES);
    return fields.count(count, entrySize() + 1);
  }

  private int entrySize() {
    return header.target().wordSize() + Integer.BYTES;
  }
}
