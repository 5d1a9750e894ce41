package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.isa.X86Machine.R13;
import static dev.footfall.internal.isa.X86Machine.RBP;
import static dev.footfall.internal.isa.X86Machine.RBX;
import static dev.footfall.internal.isa.X86Machine.RSP;
import static dev.footfall.internal.isa.X86Machine.UNKNOWN;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeObject.Extent;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.X86Decoder;
import dev.footfall.internal.isa.X86Machine;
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
  private final ExitSearch search = new ExitSearch();

  /** Where searches have found a whole frame, so that each instruction is decoded about once. */
  private final Map<BlobCode, BitSet> framedOffsets = new WeakHashMap<>();

  /** Works on {@code RecordedJvms.unwindingImage}. */
  public JavaFrames(CodeImage image) {
    this(new ImageOfJvms(image));
  }

  JavaFrames(JvmCode jvms) {
    this.jvms = jvms;
    view = new CodeView(jvms);
  }

  /**
   * Runs one instruction on paper: the decoder's tables take longer to build than a JVM to start.
   */
  public static void rehearse() {
    byte[] pushRbp = {0x55};
    X86Decoder decoder = new X86Decoder(Isa.X86_64);
    decoder.decode(pushRbp, 0, pushRbp.length, 0);
    new X86Machine(new long[X86Machine.REGISTER_COUNT], _ -> UNKNOWN).execute(decoder);
  }

  /**
   * Unwinds one frame, or returns null if it is not a JVM's.
   *
   * @param interrupted whether {@code pc} is of the next instruction, and not a return address
   * @param registers as {@link X86Machine} numbers them
   * @param stack gives the word at an address, or {@link X86Machine#UNKNOWN}
   */
  public @Nullable Finding examine(
      int pid, long time, long pc, boolean interrupted, long[] registers, LongUnaryOperator stack) {
    jvms.moveTo(pid, time);
    long place = interrupted ? pc : pc - 1;
    BlobCode code = interrupted ? jvms.runningAt(pc) : jvms.codeAt(pc);
    if (code == null) {
      return view.isGenerated(pc) ? new Finding(place, null) : null;
    }
    if (!interrupted && !CodeView.isReturnAddress(code, pc)) {
      return new Finding(NO_PLACE, null);
    }
    X86Machine machine = new X86Machine(registers, stack);
    if (code.isInterpreter()) {
      return interrupted ? runningInterpreter(code, pc, machine) : interpreted(pc, 0, machine);
    }
    Compilation compilation = code.blob().compilation();
    if (compilation == null || compilation.tier() == 0) {
      return new Finding(place, callerOfStub(code, pc, interrupted, machine));
    }
    if (CodeView.isDeoptHandler(code, pc) && !interrupted) {
      long original = machine.load(registers[RSP] + compilation.savedPcOffset());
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
      BlobCode code, Compilation compilation, long pc, boolean interrupted, X86Machine machine) {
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
          && caller.sp() == machine.register(RSP) + code.blob().frameSize()) {
        for (int i = 0; i < search.level.size(); i++) {
          framed.set(search.level.get(i));
        }
      }
    }
    return new Finding(place, caller != null ? caller : bySize(code, machine));
  }

  private @Nullable CallerFrame callerOfStub(
      BlobCode code, long pc, boolean interrupted, X86Machine machine) {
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

  private @Nullable CallerFrame bySize(BlobCode code, X86Machine machine) {
    int frameSize = code.blob().frameSize();
    return frameSize == 0
        ? null
        : ExitRules.ifGenerated(view, ExitRules.aboveFrame(machine, frameSize));
  }

  /** The method is in rbx until its frame has it, and the current bytecode is in r13. */
  private Finding runningInterpreter(BlobCode code, long pc, X86Machine machine) {
    boolean entering = InterpreterFrame.isBeingEntered(code, pc);
    Bytecodes callee = entering ? view.methodAt(machine.register(RBX)) : null;
    long entry = callee == null ? pc : callee.entry();
    CallerFrame caller =
        search.find(code, pc, machine.fork(), new ExitRules.FramelessInterpreter(view));
    if (caller != null) {
      return new Finding(entry, caller);
    }
    long pushed = machine.register(RBP) - machine.register(RSP);
    if (entering && pushed >= 0 && pushed < -InterpreterFrame.METHOD) {
      long callerSp =
          pushed == 0
              ? machine.register(R13)
              : machine.load(machine.register(RBP) + InterpreterFrame.CALLER_SP);
      return new Finding(entry, callerOfInterpreted(machine, callerSp));
    }
    return interpreted(pc, machine.register(R13), machine);
  }

  private Finding interpreted(long pc, long currentBytecode, X86Machine machine) {
    long fp = machine.register(RBP);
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
            : InterpreterFrame.placeIn(method, fp, machine::load),
        caller);
  }

  private @Nullable CallerFrame callerOfInterpreted(X86Machine machine, long callerSp) {
    CallerFrame linked = ExitRules.behindFramePointer(machine);
    // A method handle's adapter pops an argument, so this may be below the return address's end.
    return InterpreterFrame.canBeCallerSp(callerSp, machine.register(RBP))
        ? ExitRules.ifGenerated(view, new CallerFrame(linked.pc(), callerSp, linked.fp()))
        : null;
  }
}
