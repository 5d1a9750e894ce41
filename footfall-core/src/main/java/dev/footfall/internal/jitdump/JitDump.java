package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.nio.ByteOrder;
import java.util.List;

/**
 * The whole records of a dump or perf map, in the file's order.
 *
 * @param content the whole file
 */
public record JitDump(Bytes content, DumpHeader header, List<JitRecord> records) {
  /** The clock that the records' times come from. */
  public enum Clock {
    MONOTONIC,
    WALL,
    CYCLES,
    NONE
  }

  public static final long NANOS_PER_SECOND = 1_000_000_000;

  /** September 2001 on the wall clock, and 31 years without a reboot on the monotonic one. */
  private static final long EARLIEST_WALL_TIME = NANOS_PER_SECOND * NANOS_PER_SECOND;

  /**
   * Reads any of the formats, which it tells by content. What is damaged is reported and skipped.
   */
  public static JitDump read(Bytes bytes, Diagnostics diagnostics) {
    if (bytes.size() >= Integer.BYTES) {
      for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
        Bytes ordered = bytes.withOrder(order);
        if (ordered.i32(0) == PerfLayout.MAGIC) {
          return new PerfDumpReader(ordered).read(diagnostics);
        }
        if (ordered.i32(0) == OprofileLayout.MAGIC) {
          return new OprofileDumpReader(ordered).read(diagnostics);
        }
      }
    }
    return PerfMapReader.read(bytes, diagnostics);
  }

  /** Whether some bytes start as a dump does. A perf map does not. */
  public static boolean hasMagic(Bytes bytes) {
    int word = bytes.size() < Integer.BYTES ? 0 : bytes.i32(0);
    return isMagic(word) || isMagic(Integer.reverseBytes(word));
  }

  private static boolean isMagic(int word) {
    return word == PerfLayout.MAGIC || word == OprofileLayout.MAGIC;
  }

  public String name() {
    return content.name();
  }

  /** The time of the first record, or 0. */
  public long firstTime() {
    return records.isEmpty() ? 0 : records.getFirst().time();
  }

  /** The time of the last record that has one, or 0. */
  public long lastTime() {
    for (JitRecord record : records.reversed()) {
      if (record.time() != 0) {
        return record.time();
      }
    }
    return 0;
  }

  /** Told from the times rather than the format, since a converted dump keeps its source's. */
  public Clock clock() {
    if (lastTime() == 0) {
      return Clock.NONE;
    }
    if (header.countsCycles()) {
      return Clock.CYCLES;
    }
    return firstTime() >= EARLIEST_WALL_TIME ? Clock.WALL : Clock.MONOTONIC;
  }

  /** If not, nothing refers back to a load, and a reader need not remember where code is. */
  public boolean movesOrUnloads() {
    for (JitRecord record : records) {
      if (record instanceof JitRecord.Move || record instanceof JitRecord.Unload) {
        return true;
      }
    }
    return false;
  }

  /** Whether a record's time gives only the second in which it was written. */
  public boolean hasWholeSeconds() {
    for (JitRecord record : records) {
      if (record.time() % NANOS_PER_SECOND != 0) {
        return false;
      }
    }
    return true;
  }
}
