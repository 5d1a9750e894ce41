package dev.footfall.internal.unwind;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;

import dev.footfall.internal.dwarf.cfi.Row;
import dev.footfall.internal.dwarf.cfi.Rule;
import java.util.List;
import java.util.OptionalLong;

/** How to leave the frame of one instruction. Immutable. */
sealed interface FrameRule {
  Step apply(StackFrame frame);

  /** Whether this is a frame in which libgcc replaces the saved registers with a handler's. */
  default boolean deliversExceptions() {
    return false;
  }

  /**
   * Whether the frame pointer is the frame's own, so that the next link of a chain is its caller.
   */
  default boolean linksFramePointer(Abi abi) {
    return this == Fixed.FRAME_POINTER;
  }

  /** Whether the return address is in the link register, and the frame pointer the caller's. */
  default boolean returnsThroughRegister(Abi abi) {
    return this == Fixed.LINK_REGISTER;
  }

  /** How far above the stack pointer the caller's is, or 0 if that is not fixed. */
  default long frameSize(Abi abi) {
    return 0;
  }

  /** How far above the stack pointer the return address is saved, if that is fixed. */
  default long returnSlot(Abi abi) {
    return UNKNOWN;
  }

  /** The quickest rule that does what a row says. */
  static FrameRule of(Abi abi, Row row, int returnRegister, boolean signalFrame) {
    boolean onlySaves = true;
    for (Row.Column column : row.registers()) {
      if (column.register() == returnRegister && column.rule() instanceof Rule.Undefined) {
        return Fixed.OUTERMOST;
      }
      onlySaves &= column.rule() instanceof Rule.SavedAt && column.register() != abi.sp;
    }
    if (onlySaves && !signalFrame && row.cfa() instanceof Rule.RegisterPlus cfa) {
      return new Offsets(cfa, row.registers(), returnRegister);
    }
    return new General(row, returnRegister, signalFrame);
  }

  /** The rules that need no table. */
  enum Fixed implements FrameRule {
    OUTERMOST {
      @Override
      public Step apply(StackFrame frame) {
        return Step.OUTERMOST;
      }
    },

    /** An AArch64 prologue has pushed a frame of unknown size, and not yet linked it. */
    LINK_REGISTER {
      @Override
      public Step apply(StackFrame frame) {
        frame.enter(frame.register(frame.abi.returnAddress), frame.sp(), false);
        frame.spIsExact = false;
        return Step.RETURNED;
      }
    },

    /** The frame pointer points to its caller's, which lies below the return address. */
    FRAME_POINTER {
      @Override
      public Step apply(StackFrame frame) {
        long fp = frame.fp();
        if (fp == 0 && frame.followedFramePointer) {
          return Step.OUTERMOST;
        }
        if (fp == UNKNOWN || fp < frame.sp() || fp % Long.BYTES != 0) {
          return Step.STUCK;
        }
        frame.set(frame.abi.fp, frame.load(fp));
        frame.enter(frame.load(fp + Long.BYTES), fp + 2 * Long.BYTES, false);
        frame.spIsExact = frame.abi.endsFramesWithRecord();
        frame.followedFramePointer = true;
        return Step.RETURNED;
      }
    }
  }

  /**
   * The system call that makes a thread returns twice. The new thread gets 0, and has no caller.
   */
  record Cloning(FrameRule inParent) implements FrameRule {
    private static final int RESULT = 0;

    @Override
    public Step apply(StackFrame frame) {
      return frame.register(RESULT) == 0 ? Step.OUTERMOST : inParent.apply(frame);
    }
  }

  /** Nearly every frame: the CFA is a register plus an offset, with registers saved near it. */
  final class Offsets implements FrameRule {
    private final int cfaRegister;
    private final long cfaOffset;
    private final int returnRegister;
    private final int[] saved;
    private final long[] offsets;
    private final boolean savesReturnAddress;
    private final boolean savesFirstRegister;

    private Offsets(Rule.RegisterPlus cfa, List<Row.Column> columns, int returnRegister) {
      this.cfaRegister = cfa.register();
      this.cfaOffset = cfa.offset();
      this.returnRegister = returnRegister;
      saved = new int[columns.size()];
      offsets = new long[saved.length];
      boolean found = false;
      boolean first = false;
      for (int i = 0; i < saved.length; i++) {
        saved[i] = columns.get(i).register();
        offsets[i] = ((Rule.SavedAt) columns.get(i).rule()).offset();
        found |= saved[i] == returnRegister;
        first |= saved[i] == 0;
      }
      savesReturnAddress = found;
      savesFirstRegister = first;
    }

    @Override
    public Step apply(StackFrame frame) {
      long cfa = cfa(frame);
      // A function that has made a call cannot still have its return address in the link register.
      boolean stale = returnsThroughRegister(frame.abi) && !frame.isInterrupted();
      if (cfa == UNKNOWN || stale) {
        return Step.STUCK;
      }
      for (int i = 0; i < saved.length; i++) {
        frame.setSavedAt(saved[i], cfa + offsets[i]);
      }
      frame.enter(frame.register(returnRegister), cfa, false);
      return Step.RETURNED;
    }

    @Override
    public boolean linksFramePointer(Abi abi) {
      if (abi.endsFramesWithRecord()) {
        return cfaRegister == abi.fp && cfaOffset == 2 * Long.BYTES;
      }
      // GCC describes even such a frame by the stack pointer.
      long record = offsetOf(abi.fp);
      return record != UNKNOWN && offsetOf(returnRegister) == record + Long.BYTES;
    }

    @Override
    public boolean returnsThroughRegister(Abi abi) {
      return !savesReturnAddress && returnRegister == abi.returnAddress;
    }

    @Override
    public long frameSize(Abi abi) {
      return cfaRegister == abi.sp ? cfaOffset : 0;
    }

    @Override
    public long returnSlot(Abi abi) {
      return cfaRegister == abi.sp ? plus(offsetOf(returnRegister), cfaOffset) : UNKNOWN;
    }

    private long offsetOf(int register) {
      for (int i = 0; i < saved.length; i++) {
        if (saved[i] == register) {
          return offsets[i];
        }
      }
      return UNKNOWN;
    }

    /** No other function saves register 0, in which a handler gets its exception. */
    @Override
    public boolean deliversExceptions() {
      return savesFirstRegister;
    }

    private long cfa(StackFrame frame) {
      if (frame.spIsExact || cfaRegister != frame.abi.sp) {
        return plus(frame.register(cfaRegister), cfaOffset);
      }
      // The frame pointer points to where the function saved its caller's.
      long record = offsetOf(frame.abi.fp);
      return record == UNKNOWN ? UNKNOWN : plus(frame.fp(), -record);
    }
  }

  /** Any row, expressions included. */
  record General(Row row, int returnRegister, boolean signalFrame) implements FrameRule {
    @Override
    public Step apply(StackFrame frame) {
      long cfa =
          row.cfa() instanceof Rule.Computed computed
              ? computed.expression().evaluate(frame, OptionalLong.empty())
              : valueOf(row.cfa(), frame, UNKNOWN);
      if (cfa == UNKNOWN) {
        return Step.STUCK;
      }
      // Every rule reads the callee's registers, so none is changed until all have been read.
      List<Row.Column> columns = row.registers();
      long[] values = new long[columns.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = valueOf(columns.get(i).rule(), frame, cfa);
      }
      if (signalFrame) {
        // The kernel made the return address up: no call precedes it.
        frame.showAs(frame.pc());
      }
      frame.set(frame.abi.sp, cfa);
      for (int i = 0; i < values.length; i++) {
        Row.Column column = columns.get(i);
        if (isSaved(column.rule()) && values[i] != UNKNOWN) {
          frame.setSavedAt(column.register(), values[i]);
        } else {
          frame.set(column.register(), values[i]);
        }
      }
      frame.enter(frame.register(returnRegister), frame.register(frame.abi.sp), signalFrame);
      return Step.RETURNED;
    }

    private static boolean isSaved(Rule rule) {
      return rule instanceof Rule.SavedAt || rule instanceof Rule.SavedAtExpression;
    }

    /** For a saved register, its address. */
    @SuppressWarnings(
        "IfChainToSwitch") // that would be linked at run time, which a short run feels
    private static long valueOf(Rule rule, StackFrame frame, long cfa) {

      if (rule instanceof Rule.SavedAt saved) {
        return plus(cfa, saved.offset());
      } else if (rule instanceof Rule.CfaPlus sum) {
        return plus(cfa, sum.offset());
      } else if (rule instanceof Rule.RegisterPlus sum) {
        return plus(frame.register(sum.register()), sum.offset());
      } else if (rule instanceof Rule.SavedAtExpression saved) {
        return saved.expression().evaluate(frame, OptionalLong.of(cfa));
      } else if (rule instanceof Rule.Computed computed) {
        return computed.expression().evaluate(frame, OptionalLong.of(cfa));
      }
      return UNKNOWN;
    }
  }

  private static long plus(long base, long offset) {
    return base == UNKNOWN ? UNKNOWN : base + offset;
  }
}
