package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.isa.StackMachine.UNKNOWN;

import dev.footfall.internal.isa.StackMachine;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.stack.ExitSearch.Exit;
import dev.footfall.internal.runtime.hotspot.stack.ExitSearch.Rules;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** How each kind of HotSpot's code gives up its frame. */
final class ExitRules {
  private ExitRules() {}

  /**
   * The caller of a finished frame. Its top two words are the return address and the old frame
   * pointer.
   */
  static CallerFrame aboveFrame(StackMachine machine, int frameSize) {
    int words = frameSize / Long.BYTES;
    return new CallerFrame(
        machine.stackWord(words - 1), machine.sp() + frameSize, machine.stackWord(words - 2));
  }

  /** The caller of code that has pushed nothing. */
  static CallerFrame onTop(StackMachine machine) {
    return new CallerFrame(machine.returnAddress(), machine.spAfterReturn(), machine.fp());
  }

  /** The caller of code that keeps a frame pointer. */
  static CallerFrame behindFramePointer(StackMachine machine) {
    long fp = machine.fp();
    return fp == UNKNOWN
        ? new CallerFrame(UNKNOWN, UNKNOWN, UNKNOWN)
        : new CallerFrame(machine.load(fp + Long.BYTES), fp + 2 * Long.BYTES, machine.load(fp));
  }

  static @Nullable CallerFrame ifPlausible(CodeView view, CallerFrame caller) {
    long pc = view.port.unsigned(caller.pc());
    return view.isReturnAddress(pc) || view.isReturnBarrier(pc) ? caller : null;
  }

  /** Only generated code calls Java methods. It may be code that was not kept. */
  static @Nullable CallerFrame ifGenerated(CodeView view, CallerFrame caller) {
    long pc = view.port.unsigned(caller.pc());
    boolean unread = view.codeAt(pc) == null && view.isGenerated(pc);
    return unread ? caller : ifPlausible(view, caller);
  }

  /**
   * A compiled method has its whole frame at each call that the compiler recorded.
   *
   * @param framed the other offsets at which it is known to have it
   */
  record Compiled(CodeView view, BlobCode code, BitSet framed) implements Rules {
    @Override
    public @Nullable CallerFrame knownAt(int offset, StackMachine machine) {
      return framed.get(offset) && machine.sp() != UNKNOWN
          ? ifPlausible(view, aboveFrame(machine, code.blob().frameSize()))
          : null;
    }

    @Override
    public @Nullable CallerFrame callerAt(Exit exit, StackMachine machine, long address) {
      return switch (exit) {
        case RETURN, JUMP_OUT -> ifPlausible(view, onTop(machine));
        case CALL ->
            code.scopes().hasEntryAt((int) (address - code.blob().start()))
                ? ifPlausible(view, aboveFrame(machine, code.blob().frameSize()))
                : null;
        case INDIRECT_JUMP, NEW_FRAME_POINTER ->
            null; // a switch, or the frame pointer as a plain register
      };
    }

    @Override
    public boolean passes(Exit exit) {
      return true;
    }
  }

  /** A stub returns, or jumps on to a callee or to an exception handler. */
  record Stub(CodeView view, String name) implements Rules {
    @Override
    public @Nullable CallerFrame callerAt(Exit exit, StackMachine machine, long address) {
      CallerFrame top = onTop(machine);
      return switch (exit) {
        // The VM calls some stubs itself, and the return address is then not ours to check.
        case RETURN ->
            address == UNKNOWN || view.isGenerated(address) ? ifGenerated(view, top) : top;
        case JUMP_OUT -> ifPlausible(view, top);
        case INDIRECT_JUMP -> ifPlausible(view, atIndirectJump(machine, top));
        case CALL, NEW_FRAME_POINTER -> null;
      };
    }

    @Override
    public boolean passes(Exit exit) {
      return true;
    }

    private CallerFrame atIndirectJump(StackMachine machine, CallerFrame top) {
      if (name.contains("unwind_exception") || name.equals("forward exception")) {
        // It goes to the caller's handler instead of returning.
        return new CallerFrame(view.port.thrownAt(machine), machine.sp(), top.fp());
      }
      // An adapter makes room for arguments, and passes the old stack pointer in a
      // register. Towards compiled code it does not, but an interpreted caller needs none.
      long passed = view.port.callerSp(view.port.passedSp(machine), top.sp());
      boolean moved = name.contains("adapters") && passed != UNKNOWN;
      return moved ? new CallerFrame(top.pc(), passed, top.fp()) : top;
    }
  }

  /**
   * Finds the caller only where the interpreter has no frame for the method: it is about to set the
   * frame pointer, or has just restored it and is about to jump back.
   */
  record FramelessInterpreter(CodeView view) implements Rules {
    @Override
    public @Nullable CallerFrame callerAt(Exit exit, StackMachine machine, long address) {
      CallerFrame caller =
          switch (exit) {
            case NEW_FRAME_POINTER -> callerOfNewFrame(machine);
            case INDIRECT_JUMP, RETURN -> view.port.returnOfInterpreter(exit, machine, address);
            case JUMP_OUT, CALL -> null;
          };
      return caller == null ? null : ifPlausible(view, caller);
    }

    private @Nullable CallerFrame callerOfNewFrame(StackMachine machine) {
      long passed = view.port.callerSp(view.port.passedSp(machine), machine.fp());
      CallerFrame linked = behindFramePointer(machine);
      return view.port.hasJustLinked(machine) && passed != UNKNOWN
          ? new CallerFrame(linked.pc(), passed, linked.fp())
          : null;
    }

    @Override
    public boolean passes(Exit exit) {
      return false;
    }
  }
}
