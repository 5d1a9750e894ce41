package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.isa.StackMachine.UNKNOWN;

import dev.footfall.internal.image.CodeObject.Extent;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.StackMachine;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.Compilation;
import dev.footfall.internal.unwind.Cut;
import java.util.BitSet;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Steps from a frame of a JVM's generated code to its caller. Each thread needs its own. */
public final class JavaFrames {
  /**
   * What a frame turned out to be.
   *
   * @param place the address that names the frame, inside an instruction or a bytecode; {@link
   *     #NO_PLACE} if the frame is not what it seemed
   * @param caller null if it was not found
   */
  public record Finding(long place, @Nullable CallerFrame caller) {}

  public static final long NO_PLACE = 0;

  private final JvmCode jvms;
  private final CodeView view;
  private final ExitSearch search;
  private final Port port;

  /** Where searches have found a whole frame, so that each instruction is decoded about once. */
  private final Map<BlobCode, BitSet> framedOffsets = new WeakHashMap<>();

  public JavaFrames(JvmCode jvms, Port port) {
    this.port = port;
    search = new ExitSearch(port);
    this.jvms = jvms;
    view = new CodeView(jvms, port);
  }

  /** Interprets one instruction: the decoder's tables take longer to build than a JVM to start. */
  public static void rehearse(Port port) {
    byte[] instruction = {0x55, 0, 0, 0x11}; // push %rbp, or an add
    InstructionDecoder decoder = port.newDecoder();
    decoder.decode(instruction, 0, instruction.length, 0);
    port.newMachine(_ -> 0, true, _ -> UNKNOWN).execute(decoder);
  }

  /**
   * Unwinds one frame, or returns null if it is not a JVM's.
   *
   * @param interrupted whether {@code pc} is of the next instruction, and not a return address
   * @param registers by DWARF's numbers
   * @param stack gives the word at an address, or {@link StackMachine#UNKNOWN}
   */
  public @Nullable Finding examine(
      int pid,
      long time,
      long pc,
      boolean interrupted,
      Port.Registers registers,
      LongUnaryOperator stack) {
    jvms.moveTo(pid, time);
    long place = interrupted ? pc : pc - 1;
    BlobCode code = interrupted ? jvms.runningAt(pc) : jvms.codeAt(pc);
    if (code == null) {
      return view.isGenerated(pc) ? new Finding(place, null) : null;
    }
    if (!interrupted && !view.isReturnAddress(code, pc)) {
      return new Finding(NO_PLACE, null);
    }
    StackMachine machine = port.newMachine(registers, interrupted, stack);
    if (code.isInterpreter()) {
      return interrupted ? runningInterpreter(code, pc, machine) : interpreted(pc, 0, machine);
    }
    Compilation compilation = code.blob().compilation();
    if (compilation == null || compilation.tier() == 0) {
      return new Finding(place, callerOfStub(code, pc, interrupted, machine));
    }
    if (CodeView.isDeoptHandler(code, pc) && !interrupted) {
      long original = machine.load(machine.sp() + compilation.savedPcOffset());
      return new Finding(code.blob().contains(original) ? original - 1 : pc, bySize(code, machine));
    }
    return compiled(code, compilation, pc, interrupted, machine);
  }

  /** Why the frame that was last examined has no caller. */
  Cut obstacleAt(long pc) {
    BlobCode code = view.codeAt(pc);
    if (code == null) {
      return JavaCuts.UNREAD_CODE;
    }
    return CodeView.isContinuationStub(code) ? JavaCuts.CONTINUATION : JavaCuts.ODD_MOMENT;
  }

  private Finding compiled(
      BlobCode code, Compilation compilation, long pc, boolean interrupted, StackMachine machine) {
    int offset = (int) (pc - code.blob().start());
    long place = interrupted ? pc : pc - 1;
    if (interrupted && offset >= compilation.landmarks().stubs()) {
      // A call stub runs after the call, so the frame to show is the one that it returns to.
      CallerFrame top = ExitRules.onTop(machine);
      boolean called = code.blob().contains(top.pc()) && view.isReturnAddress(top.pc());
      return called ? new Finding(NO_PLACE, top) : new Finding(place, bySize(code, machine));
    }
    CallerFrame caller = null;
    if (interrupted || !code.scopes().hasEntryAt(offset)) {
      BitSet framed = framedOffsets.computeIfAbsent(code, _ -> new BitSet(0));
      caller = search.find(code, pc, machine.fork(), new ExitRules.Compiled(view, code, framed));
      int complete = compilation.landmarks().frameComplete();
      if (caller != null
          && complete >= 0
          && offset >= complete
          && caller.sp() == machine.sp() + code.blob().frameSize()) {
        for (int i = 0; i < search.level.size(); i++) {
          framed.set(search.level.get(i));
        }
      }
    }
    return new Finding(place, caller != null ? caller : bySize(code, machine));
  }

  private @Nullable CallerFrame callerOfStub(
      BlobCode code, long pc, boolean interrupted, StackMachine machine) {
    CallerFrame caller = interrupted ? null : bySize(code, machine);
    if (caller == null) {
      boolean shared = code.blob().name().startsWith("StubRoutines");
      Extent routine = shared ? code.routineAt(pc - code.blob().start()) : null;
      String name = routine != null ? routine.name() : code.blob().name();
      caller = search.find(code, pc, machine.fork(), new ExitRules.Stub(view, name));
    }
    if (caller == null && interrupted) {
      caller = ExitRules.ifPlausible(view, ExitRules.onTop(machine));
    }
    if (caller == null && interrupted) {
      caller = bySize(code, machine);
    }
    return caller;
  }

  private @Nullable CallerFrame bySize(BlobCode code, StackMachine machine) {
    int frameSize = code.blob().frameSize();
    return frameSize == 0
        ? null
        : ExitRules.ifGenerated(view, ExitRules.aboveFrame(machine, frameSize));
  }

  /** The method is in a register until its frame has it, and so is the current bytecode. */
  private Finding runningInterpreter(BlobCode code, long pc, StackMachine machine) {
    boolean entering = InterpreterFrame.isBeingEntered(code, pc);
    Bytecodes callee = entering ? view.methodAt(port.method(machine)) : null;
    long entry = callee == null ? pc : callee.entry();
    CallerFrame caller =
        search.find(code, pc, machine.fork(), new ExitRules.FramelessInterpreter(view));
    if (caller != null) {
      // A return may give an interpreted caller its expression stack back, below this frame.
      long sp = Math.max(caller.sp(), machine.sp());
      return new Finding(entry, new CallerFrame(caller.pc(), sp, caller.fp()));
    }
    if (entering && port.isHalfBuilt(machine)) {
      return new Finding(entry, callerOfInterpreted(machine, port.callerSpOfHalfBuilt(machine)));
    }
    return interpreted(pc, port.bytecode(machine), machine);
  }

  private Finding interpreted(long pc, long currentBytecode, StackMachine machine) {
    long fp = machine.fp();
    if (fp == UNKNOWN) {
      return new Finding(pc, null);
    }
    CallerFrame caller =
        callerOfInterpreted(machine, machine.load(fp + InterpreterFrame.CALLER_SP));
    Bytecodes method = view.methodAt(machine.load(fp + InterpreterFrame.METHOD));
    if (method == null) {
      // With neither, the frame lies beyond the copy of the stack, or is no frame at all.
      return new Finding(caller == null ? NO_PLACE : view.unnamedPlace(pc), caller);
    }
    return new Finding(
        method.contains(currentBytecode)
            ? currentBytecode
            : InterpreterFrame.placeIn(port, method, fp, machine::load),
        caller);
  }

  private @Nullable CallerFrame callerOfInterpreted(StackMachine machine, long passed) {
    CallerFrame linked = ExitRules.behindFramePointer(machine);
    // A method handle's adapter pops an argument, so this may be below the return address's end.
    long callerSp = port.callerSp(passed, machine.fp());
    return callerSp != UNKNOWN
        ? ExitRules.ifGenerated(view, new CallerFrame(linked.pc(), callerSp, linked.fp()))
        : null;
  }
}
