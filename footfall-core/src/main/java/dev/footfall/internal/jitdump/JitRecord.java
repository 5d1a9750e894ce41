package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.Bytes;

/** One record of a dump, or one line of a perf map, as it was written. */
public sealed interface JitRecord {
  /** In nanoseconds unless the dump counts cycles; 0 in a perf map. */
  long time();

  /**
   * Code appears.
   *
   * @param address where it runs
   * @param codeAddress what its line record refers to
   * @param index what its move records refer to
   * @param code empty if the writer left the bytes out
   */
  record Load(
      long time,
      int pid,
      int tid,
      long address,
      long codeAddress,
      long size,
      long index,
      String name,
      Bytes code)
      implements JitRecord {
    public Load at(long newTime) {
      return new Load(newTime, pid, tid, address, codeAddress, size, index, name, code);
    }

    Load withIndex(long newIndex) {
      return new Load(time, pid, tid, address, codeAddress, size, newIndex, name, code);
    }
  }

  record Move(long time, long from, long to, long index) implements JitRecord {}

  record Unload(long time, long address) implements JitRecord {}

  /** A line table, not yet decoded: that takes the function it belongs to. */
  record LineInfo(long time, long codeAddress, int count, Bytes entries) implements JitRecord {}

  /**
   * Call-frame information for the next load.
   *
   * @param ehFrame an {@code .eh_frame} section; empty if the code relies on frame pointers
   * @param header its {@code .eh_frame_hdr}
   */
  record Unwind(long time, Bytes ehFrame, Bytes header) implements JitRecord {}

  record Close(long time) implements JitRecord {}

  /** A kind of record that is newer than this reader. */
  record Unknown(long time, int id) implements JitRecord {}
}
