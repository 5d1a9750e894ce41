package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;

/** A piece of code that V8 has compiled into its heap. */
abstract class MachineCode {
  /** The object that describes it, and what that held when it was read. */
  final long object;

  final ByteBuffer header;
  final long start;
  final int size;
  final Checks checks = new Checks();

  /**
   * Whether a sample is known to have run it, and not code that was here before: its frame had this
   * function, or its return address follows a call. It then was here for all samples since.
   */
  boolean isVouchedFor;

  /** By the addresses at which it was interrupted. */
  final LongObjectHashMap<FrameShape> shapes = new LongObjectHashMap<>(0);

  MachineCode(V8Layout layout, long object, ByteBuffer header) {
    this.object = object;
    this.header = header;
    start = header.getLong(layout.codeStart);
    size = header.getInt(layout.codeSize);
  }

  boolean contains(long address) {
    return address >= start && address < start + size;
  }

  /** Whether what it was compiled from is still the same, although its own header is. */
  boolean hasSameSource() {
    return true;
  }

  /**
   * Gives the frames at an instruction, innermost first. Returns false, and gives none, if it
   * cannot vouch that the sample ran this code and not some that was here before.
   */
  abstract boolean name(int offset, FrameSlots frame, LongConsumer places);
}
