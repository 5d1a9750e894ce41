package dev.footfall.internal.isa.x86;

import java.util.Arrays;

/** The state of the interpreted thread. Reading what is unknown puts the instruction in doubt. */
final class Cpu {
  static final int GENERAL_COUNT = 16;
  static final int MASK_COUNT = 8;
  static final int RAX = 0;
  static final int RCX = 1;
  static final int RDX = 2;
  static final int RBX = 3;
  static final int RSP = 4;
  static final int RBP = 5;
  static final int RSI = 6;
  static final int RDI = 7;

  final long[] generals = new long[GENERAL_COUNT];
  final long[] unknownGenerals = new long[GENERAL_COUNT];
  final long[] masks = new long[MASK_COUNT];
  final boolean[] unknownMasks = new boolean[MASK_COUNT];
  final Memory memory = new Memory();
  final VectorUnit vectors = new VectorUnit(this);
  final FloatControl floats = new FloatControl(this);
  final FloatStack stack = new FloatStack(this);
  final Burst burst = new Burst();
  long rip;
  long fsBase;
  long gsBase;
  int flags;
  int unknownFlags;

  /** The address of the instruction that is running. */
  long current;

  boolean inDoubt;

  void assumeAllKnown() {
    Arrays.fill(unknownGenerals, 0);
    Arrays.fill(unknownMasks, false);
    unknownFlags = 0;
  }

  void doubtIf(boolean condition) {
    inDoubt |= condition;
  }

  /** The value, zero-extended. An immediate comes sign-extended, and a vector gives its start. */
  long read(Operand from) {
    Operand.Kind kind = from.kind();
    if (kind == Operand.Kind.GENERAL) {
      return general(from.number(), from.size());
    } else if (kind == Operand.Kind.IMMEDIATE) {
      return from.value();
    }
    return kind == Operand.Kind.MEMORY ? readMemory(from) : readRare(from);
  }

  void write(Operand to, long value) {
    if (to.kind() == Operand.Kind.GENERAL) {
      setGeneral(to.number(), to.size(), value);
    } else if (to.isMemory()) {
      store(to.address().resolve(this), to.size(), value);
    } else if (to.kind() == Operand.Kind.HIGH_BYTE) {
      merge(to.number(), Bits.mask(Bits.BYTE) << Byte.SIZE, value << Byte.SIZE);
    } else {
      masks[to.number()] = value & Bits.mask(to.size());
      unknownMasks[to.number()] = inDoubt;
    }
  }

  boolean knows(int number, int size) {
    return (unknownGenerals[number] & Bits.mask(size)) == 0;
  }

  long general(int number, int size) {
    inDoubt |= !knows(number, size);
    return generals[number] & Bits.mask(size);
  }

  /** Writing 32 bits clears the upper half; writing fewer keeps the rest. */
  void setGeneral(int number, int size, long value) {
    if (size < Bits.DWORD) {
      merge(number, Bits.mask(size), value);
    } else {
      generals[number] = value & Bits.mask(size);
      unknownGenerals[number] = Bits.allIf(inDoubt);
    }
  }

  /** A register that is about to be used as an address. Halts if it is unknown. */
  long pointer(int number) {
    if (unknownGenerals[number] != 0) {
      throw new Halt(BurstEnd.UNKNOWN_ADDRESS);
    }
    return generals[number];
  }

  long mask(int number) {
    inDoubt |= unknownMasks[number];
    return masks[number];
  }

  long load(long address, int size) {
    long value = memory.load(address, size);
    inDoubt |= memory.loadedUnknown();
    return value;
  }

  void store(long address, int size, long value) {
    memory.store(address, size, value, inDoubt);
  }

  void push(long value, int size) {
    long top = pointer(RSP) - size;
    store(top, size, value);
    generals[RSP] = top;
  }

  long pop(int size) {
    long value = load(pointer(RSP), size);
    generals[RSP] += size;
    return value;
  }

  /** Whether any of these flags is set. */
  boolean flag(int which) {
    inDoubt |= (unknownFlags & which) != 0;
    return (flags & which) != 0;
  }

  /** The interpreter afterwards makes unknown those that are undefined or in doubt. */
  void setFlags(int which, int values) {
    flags = (flags & ~which) | (values & which);
    unknownFlags &= ~which;
  }

  /** Halts if the instruction is in doubt, since where it goes on depends on what it has read. */
  void requireCertainty() {
    if (inDoubt) {
      throw new Halt(BurstEnd.UNKNOWN_BRANCH);
    }
  }

  void jump(long target) {
    requireCertainty();
    rip = target;
    burst.addBranch(current, target);
  }

  private long readMemory(Operand from) {
    long address = from.address().resolve(this);
    long value = load(address, from.size());
    if (from.size() == Bits.QWORD && from.address().followsPointer() && !inDoubt) {
      burst.addLoad(current, address, value);
    }
    return value;
  }

  private long readRare(Operand from) {
    if (from.kind() == Operand.Kind.HIGH_BYTE) {
      inDoubt |= (unknownGenerals[from.number()] >>> Byte.SIZE & Bits.mask(Bits.BYTE)) != 0;
      return generals[from.number()] >>> Byte.SIZE & Bits.mask(Bits.BYTE);
    }
    return from.isVector()
        ? vectors.lane(from.number(), 0, from.size())
        : mask(from.number()) & Bits.mask(from.size());
  }

  private void merge(int number, long field, long value) {
    generals[number] = (generals[number] & ~field) | (value & field);
    unknownGenerals[number] = (unknownGenerals[number] & ~field) | (inDoubt ? field : 0);
  }
}
