package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.ByteSink;

/** A record of either dump format that is being written, and whose size is not yet known. */
record RecordFrame(ByteSink out, int start) {
  static RecordFrame begin(ByteSink out, int id, long time) {
    RecordFrame frame = new RecordFrame(out, out.size());
    out.u32(id).u32(0).u64(time);
    return frame;
  }

  void end() {
    out.patch(start + DumpReader.RECORD_SIZE_OFFSET, out.size() - start, Integer.BYTES);
  }

  void endPadded() {
    out.zeros(Math.floorMod(start - out.size(), Long.BYTES));
    end();
  }
}
