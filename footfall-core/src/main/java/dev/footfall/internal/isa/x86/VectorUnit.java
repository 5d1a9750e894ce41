package dev.footfall.internal.isa.x86;

import java.util.Arrays;

/** The vector registers, and the reading and writing of vectors with AVX-512's masks. */
final class VectorUnit {
  static final int COUNT = 32;
  static final long ALL_LANES = -1;
  private static final int AVX_COUNT = 16;

  final Lanes[] values = new Lanes[COUNT];

  /** For each register, a bit for each unknown byte. */
  final long[] unknown = new long[COUNT];

  /** Where an instruction keeps its sources and its result. */
  final Lanes left = new Lanes();

  final Lanes right = new Lanes();
  final Lanes third = new Lanes();
  final Lanes result = new Lanes();

  private final Cpu cpu;

  VectorUnit(Cpu cpu) {
    this.cpu = cpu;
    Arrays.setAll(values, _ -> new Lanes());
  }

  void clear() {
    for (int register = 0; register < COUNT; register++) {
      clearAbove(register, 0);
    }
  }

  /** Clears what vzeroupper or vzeroall clears. */
  void clearFrom(int offset) {
    for (int register = 0; register < AVX_COUNT; register++) {
      clearAbove(register, offset);
    }
  }

  void forget(int register, int bytes) {
    unknown[register] |= Bits.lowest(bytes);
  }

  long lane(int register, int lane, int size) {
    cpu.doubtIf((unknown[register] >>> (lane * size) & Bits.lowest(size)) != 0);
    return values[register].get(lane, size);
  }

  /** A bit for each lane that the instruction's mask selects. */
  long selected(Decoded decoded) {
    return decoded.mask() == 0 ? ALL_LANES : cpu.mask(decoded.mask());
  }

  /** Reads the whole of an operand, and repeats a broadcast one. */
  Lanes read(Decoded decoded, Operand from, Lanes into) {
    return read(decoded, from, into, ALL_LANES, Bits.QWORD);
  }

  /** As the other {@code read}, but memory under lanes that are not selected is not touched. */
  Lanes read(Decoded decoded, Operand from, Lanes into, long selected, int laneSize) {
    int size = from.size();
    if (from.isVector()) {
      cpu.doubtIf((unknown[from.number()] & Bits.lowest(size)) != 0);
      System.arraycopy(values[from.number()].words, 0, into.words, 0, Lanes.WORDS);
    } else if (!from.isMemory()) {
      into.words[0] = cpu.read(from);
    } else if (decoded.instruction().getBroadcast()) {
      long value = cpu.read(from);
      for (int lane = 0; lane < Lanes.ZMM / size; lane++) {
        into.set(lane, size, value);
      }
    } else {
      long address = from.address().resolve(cpu);
      int step = Math.min(size, selected == ALL_LANES ? Bits.QWORD : laneSize);
      for (int lane = 0; lane < size / step; lane++) {
        long at = address + (long) lane * step;
        into.set(lane, step, Bits.isSet(selected, lane) ? cpu.load(at, step) : 0);
      }
    }
    return into;
  }

  /** Writes the instruction's target, under its mask. */
  void write(Decoded decoded, Lanes value, int laneSize) {
    Operand to = decoded.target();
    long selected = selected(decoded);
    if (to.isMemory()) {
      store(to, value, selected, laneSize);
      return;
    }
    if (selected != ALL_LANES) {
      boolean zeroing = decoded.instruction().getZeroingMasking();
      for (int lane = 0; lane < to.size() / laneSize; lane++) {
        if (!Bits.isSet(selected, lane)) {
          value.set(lane, laneSize, zeroing ? 0 : lane(to.number(), lane, laneSize));
        }
      }
    }
    writeRegister(to.number(), to.size(), value, decoded.isLegacy());
  }

  void writeRegister(int register, int size, Lanes value, boolean keepsRest) {
    System.arraycopy(value.words, 0, values[register].words, 0, size / Long.BYTES);
    finish(register, size, cpu.inDoubt ? Bits.lowest(size) : 0, keepsRest);
  }

  private void store(Operand to, Lanes value, long selected, int laneSize) {
    long address = to.address().resolve(cpu);
    int step = Math.min(to.size(), selected == ALL_LANES ? Bits.QWORD : laneSize);
    for (int lane = 0; lane < to.size() / step; lane++) {
      if (Bits.isSet(selected, lane) || cpu.inDoubt) {
        cpu.store(address + (long) lane * step, step, value.get(lane, step));
      }
    }
  }

  /**
   * Writes one lane of the target, and takes its other lanes from the register {@code rest}. Those
   * stay as known as they were, so that stale lanes never put a scalar in doubt.
   */
  void writeLane(Decoded decoded, Operand rest, int lane, int size, long value) {
    int target = decoded.target().number();
    long written = value;
    if (!Bits.isSet(selected(decoded), 0)) {
      written = decoded.instruction().getZeroingMasking() ? 0 : lane(target, lane, size);
    }
    long field = Bits.lowest(size) << (lane * size);
    long unknownRest = unknown[rest.number()] & Bits.lowest(Lanes.XMM) & ~field;
    System.arraycopy(
        values[rest.number()].words, 0, values[target].words, 0, Lanes.XMM / Long.BYTES);
    values[target].set(lane, size, written);
    finish(target, Lanes.XMM, unknownRest | (cpu.inDoubt ? field : 0), decoded.isLegacy());
  }

  private void finish(int register, int size, long unknownBytes, boolean keepsRest) {
    unknown[register] = (unknown[register] & ~Bits.lowest(size)) | unknownBytes;
    if (!keepsRest) {
      clearAbove(register, size);
    }
  }

  private void clearAbove(int register, int offset) {
    Arrays.fill(values[register].words, offset / Long.BYTES, Lanes.WORDS, 0);
    unknown[register] &= Bits.lowest(offset);
  }
}
