package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.isa.X86Machine.R13;
import static dev.footfall.internal.isa.X86Machine.RBP;
import static dev.footfall.internal.isa.X86Machine.RSP;
import static dev.footfall.internal.isa.X86Machine.UNKNOWN;
import static dev.footfall.internal.runtime.hotspot.stack.InterpreterFrame.canBeCallerSp;

import dev.footfall.internal.isa.X86Machine;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.stack.ExitSearch.Exit;
import dev.footfall.internal.runtime.hotspot.stack.ExitSearch.Rules;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** How each kind of HotSpot's code gives up its frame. */
final class ExitRules {
  private ExitRules() {}

  /** The caller of a finished frame. Its top two words are the return address and the old rbp. */
  static CallerFrame aboveFrame(X86Machine machine, int frameSize) {
    int words = frameSize / Long.BYTES;
    return new CallerFrame(
        machine.stackWord(words - 1),
        machine.register(RSP) + frameSize,
        machine.stackWord(words - 2));
  }

  /** The caller of code that has pushed nothing. */
  static CallerFrame onTop(X86Machine machine) {
    return new CallerFrame(
        machine.stackWord(0), machine.register(RSP) + Long.BYTES, machine.register(RBP));
  }

  /** The caller of code that keeps a frame pointer. */
  static CallerFrame behindFramePointer(X86Machine machine) {
    long fp = machine.register(RBP);
    return fp == UNKNOWN
        ? new CallerFrame(UNKNOWN, UNKNOWN, UNKNOWN)
        : new CallerFrame(machine.load(fp + Long.BYTES), fp + 2 * Long.BYTES, machine.load(fp));
  }

  static @Nullable CallerFrame ifPlausible(CodeView view, CallerFrame caller) {
    return view.isReturnAddress(caller.pc()) || view.isReturnBarrier(caller.pc()) ? caller : null;
  }

  /** Only generated code calls Java methods. It may be code that was not kept. */
  static @Nullable CallerFrame ifGenerated(CodeView view, CallerFrame caller) {
    boolean unread = view.codeAt(caller.pc()) == null && view.isGenerated(caller.pc());
    return unread ? caller : ifPlausible(view, caller);
  }

  /**
   * A compiled method has its whole frame at each call that the compiler recorded.
   *
   * @param framed the other offsets at which it is known to have it
   */
  record Compiled(CodeView view, BlobCode code, BitSet framed) implements Rules {
    @Override
    public @Nullable CallerFrame knownAt(int offset, X86Machine machine) {
      return framed.get(offset) && machine.register(RSP) != UNKNOWN
          ? ifPlausible(view, aboveFrame(machine, code.blob().frameSize()))
          : null;
    }

    @Override
    public @Nullable CallerFrame callerAt(Exit exit, X86Machine machine, long address) {
      return switch (exit) {
        case RETURN, JUMP_OUT -> ifPlausible(view, onTop(machine));
        case CALL ->
            code.scopes().hasEntryAt((int) (address - code.blob().start()))
                ? ifPlausible(view, aboveFrame(machine, code.blob().frameSize()))
                : null;
        case INDIRECT_JUMP, NEW_FRAME_POINTER -> null; // a switch, or rbp as a plain register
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
    public @Nullable CallerFrame callerAt(Exit exit, X86Machine machine, long address) {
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

    private CallerFrame atIndirectJump(X86Machine machine, CallerFrame top) {
      if (name.contains("unwind_exception") || name.equals("forward exception")) {
        // It has popped the return address, and goes to the caller's handler instead.
        return new CallerFrame(machine.stackWord(-1), machine.register(RSP), top.fp());
      }
      // An adapter moves the return address to make room for arguments, and passes the old stack
      // pointer in r13. Towards compiled code it does not, but an interpreted caller needs none.
      long r13 = machine.register(R13);
      boolean moved = name.contains("adapters") && canBeCallerSp(r13, top.sp());
      return moved ? new CallerFrame(top.pc(), r13, top.fp()) : top;
    }
  }

  /**
   * Finds the caller only where the interpreter has no frame for the method: it is about to set the
   * frame pointer, or has just restored it and is about to jump back.
   */
  record FramelessInterpreter(CodeView view) implements Rules {
    @Override
    public @Nullable CallerFrame callerAt(Exit exit, X86Machine machine, long address) {
      long sp = machine.register(RSP);
      return switch (exit) {
        case NEW_FRAME_POINTER ->
            machine.register(RBP) == sp && canBeCallerSp(machine.register(R13), sp)
                ? ifPlausible(
                    view,
                    new CallerFrame(
                        machine.stackWord(1), machine.register(R13), machine.stackWord(0)))
                : null;
        case INDIRECT_JUMP ->
            ifPlausible(view, new CallerFrame(address, sp, machine.register(RBP)));
        case RETURN, JUMP_OUT, CALL -> null;
      };
    }

    @Override
    public boolean passes(Exit exit) {
      return false;
    }
  }
}
