package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.util.ArrayList;
import java.util.List;

/** The framing that both dump formats share: a sized header, then sized and timed records. */
abstract sealed class DumpReader permits PerfDumpReader, OprofileDumpReader {
  static final int VERSION_OFFSET = 4;
  static final int HEADER_SIZE_OFFSET = 8;
  static final int RECORD_SIZE_OFFSET = 4;
  static final int RECORD_HEADER_SIZE = 16;

  final Bytes bytes;

  DumpReader(Bytes bytes) {
    this.bytes = bytes;
  }

  abstract DumpHeader header();

  /** Parses the fields that follow a record's time. */
  abstract JitRecord record(int id, long time, Cursor fields);

  long recordSize(long offset) {
    return bytes.u32(offset + RECORD_SIZE_OFFSET);
  }

  /** Where the next record starts, if {@code offset} is where the last one ended. */
  long nextRecord(long offset) {
    return offset;
  }

  JitDump read(Diagnostics diagnostics) {
    List<JitRecord> records = new ArrayList<>();
    DumpHeader header = header();
    MalformedException firstBad = null;
    long bad = 0;
    long offset = nextRecord(bytes.u32(HEADER_SIZE_OFFSET));
    while (offset < bytes.size()) {
      long size = bytes.contains(offset, RECORD_HEADER_SIZE) ? recordSize(offset) : 0;
      if (size < RECORD_HEADER_SIZE || !bytes.contains(offset, size)) {
        diagnostics.damage(cutShort(offset, records.size()));
        break;
      }
      try {
        Cursor fields = bytes.slice(offset, size).cursor(Long.BYTES);
        records.add(record(bytes.i32(offset), fields.u64(), fields));
      } catch (MalformedException e) {
        firstBad = bad++ == 0 ? e : firstBad;
      }
      offset = nextRecord(offset + size);
    }
    if (firstBad != null) {
      diagnostics.damage(firstBad.getMessage() + "; skipped " + Text.count(bad, "damaged record"));
    }
    return new JitDump(bytes, header, records);
  }

  /** The header's bytes, once its version and size are found to be sound. */
  final Bytes headerBytes(int minimumSize, int newestVersion) {
    long version = bytes.u32(VERSION_OFFSET);
    if (version > newestVersion) {
      throw bytes.malformed(VERSION_OFFSET, "version " + version + " of this format is not known");
    }
    long size = bytes.u32(HEADER_SIZE_OFFSET);
    if (size < minimumSize) {
      throw bytes.malformed(HEADER_SIZE_OFFSET, "a header cannot have " + size + " bytes");
    }
    return bytes.slice(0, size);
  }

  private String cutShort(long offset, int whole) {
    String problem =
        "no whole record starts here, so the dump was cut short, is still growing or is damaged; read "
            + Text.count(whole, "record")
            + " and left "
            + Text.count(bytes.size() - offset, "byte");
    return String.valueOf(bytes.malformed(offset, problem).getMessage());
  }
}
