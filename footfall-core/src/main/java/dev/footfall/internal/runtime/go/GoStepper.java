package dev.footfall.internal.runtime.go;

import static dev.footfall.internal.unwind.StackFrame.UNKNOWN;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.go.GoSite.Kind;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.unwind.Cut;
import dev.footfall.internal.unwind.FrameStepper;
import dev.footfall.internal.unwind.OtherStacks;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.Step;
import dev.footfall.internal.unwind.Unwinder.End;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Steps over Go's frames by their sizes, and from one of its stacks to another. A sample has a copy
 * of only one. The rest comes from the kernel's chain of frame pointers, or else from the process.
 */
final class GoStepper implements FrameStepper {
  static final Cut OTHER_STACK =
      new Cut(
          140,
          End.FAILED,
          "the code below it ran on Go's system stack, and its goroutine had run on, or could not be"
              + " read, when the recorder came to it");

  private static final Cut NOT_COPIED =
      new Cut(
          OTHER_STACK.number(),
          End.FAILED,
          "the code below it ran on Go's system stack, and the sample has no way from there to its"
              + " goroutine; record with footfall's --call-graph auto");

  /** Within this many bytes, an assembly function has saved the frame pointer. */
  private static final int PROLOGUE_SIZE = 16;

  /** Stands for a frame pointer that the kernel has followed, but that no copy has. */
  private static final long ON_OTHER_STACK = Long.BYTES;

  private final Map<CodeObject, Optional<GoCode>> files = new WeakHashMap<>();
  private final LateCallers late;

  /** Whether this frame's address is that of an instruction, though it is not interrupted. */
  private boolean followsInjectedCall;

  /** While the walk is in C code that called Go: where that left the goroutine's stack, or 0. */
  private long leftAt;

  GoStepper(LateCallers late) {
    this.late = late;
  }

  @Override
  public void begin(Sample sample) {
    followsInjectedCall = false;
    leftAt = 0;
  }

  @Override
  public boolean claims(@Nullable CodeObject object, long offset) {
    GoCode code = codeOf(object);
    if (code == null || !code.hasTable()) {
      return code != null;
    }
    // The unwinder knows a signal's frame. Its return address follows no call.
    long address = code.binary.linkAddress(offset);
    return code.siteAt(address) != null
        && !code.isAt(address, Kind.SIGNAL_RETURN)
        && !code.isAt(address + 1, Kind.SIGNAL_RETURN);
  }

  private @Nullable GoCode codeOf(@Nullable CodeObject object) {
    if (!(object instanceof MappedFile file)) {
      return null;
    }
    Optional<GoCode> known = files.get(file);
    if (known == null) {
      Binary binary = file.binary();
      GoAbi abi = binary != null && GoTable.isGo(binary.elf()) ? GoAbi.of(binary.elf()) : null;
      known =
          binary == null || abi == null ? Optional.empty() : Optional.of(new GoCode(binary, abi));
      files.put(file, known);
    }
    return known.orElse(null);
  }

  @Override
  public Step step(StackFrame frame) {
    GoCode code = codeOf(frame.code());
    if (code == null) {
      return Step.DECLINED;
    }
    frame.mayLeadToAnotherStack("Go");
    boolean isExact = frame.isInterrupted() || followsInjectedCall;
    long before = code.binary.linkAddress(frame.codeOffset() - (frame.isInterrupted() ? 0 : 1));
    long address = followsInjectedCall ? before + 1 : before;
    long bias = frame.pc() - (isExact ? 0 : 1) - address;
    frame.showAs(address + bias);
    GoSite site = code.siteAt(address);
    followsInjectedCall = site != null && site.kind() == Kind.INJECTED;
    if (site == null) {
      return withoutTable(frame, code);
    }
    return switch (site.kind()) {
      case ROOT -> Step.OUTERMOST;
      case ABANDONS_STACK ->
          frame.isInterrupted() && isOnOwnStack(frame, code, bias, site)
              ? bySize(frame, code, bias, site)
              : Step.OUTERMOST;
      case VISITS_SYSTEM_STACK ->
          isOnOwnStack(frame, code, bias, site)
              ? bySize(frame, code, bias, site)
              : toGoroutine(frame, code, bias);
      case CALLS_C -> fromC(frame, code, bias, site);
      case CALLED_BY_C ->
          isOnOwnStack(frame, code, bias, site)
              ? bySize(frame, code, bias, site)
              : toC(frame, code, bias, site);
      case ENTERED_BY_C ->
          frame.isInterrupted()
              ? bySize(frame, code, bias, site)
              : returnThrough(frame, code.abi.lastRecord(frame.sp(), site.frameSize()));
      default -> bySize(frame, code, bias, site);
    };
  }

  private static Step returnThrough(StackFrame frame, long record) {
    frame.returnTo(frame.load(record + Long.BYTES), record + 2 * Long.BYTES, frame.load(record));
    return Step.RETURNED;
  }

  /** Call-frame information finds a leaf's caller, but Go's restores no frame pointer. */
  private static Step withoutTable(StackFrame frame, GoCode code) {
    if (frame.isInterrupted() && code.abi == GoAbi.X86_64) {
      return Step.DECLINED;
    }
    if (frame.fp() == frame.sp() - 2 * Long.BYTES) {
      frame.returnTo(frame.pc(), frame.sp(), frame.load(frame.fp()));
    }
    return frame.fp() == 0 ? Step.OUTERMOST : frame.followFramePointer();
  }

  private static Step bySize(StackFrame frame, GoCode code, long bias, GoSite site) {
    int size = site.frameSize();
    long record = code.abi.record(frame.sp(), size);
    long callerSp = code.abi.callerSp(frame.sp(), size);
    long pc = code.abi.returnAddress(frame, size);
    if (site.isAssembly() && frame.fp() > record && frame.fp() + Long.BYTES < callerSp) {
      // It has made room for a call of C below its frame record.
      record = frame.fp();
      pc = frame.load(record + Long.BYTES);
    }
    if (pc == UNKNOWN && size == 0) {
      pc = lateCallerOfLeaf(frame, code, bias, site);
    }
    if (pc == UNKNOWN) {
      // AArch64's kernel ends its chain where a signal's stack leads to a lower one.
      boolean isLeftToUs =
          frame.fp() == record
              && frame.isBelowCopy()
              && frame.otherStacks() != null
              && !frame.kernelFollowed(record);
      return isLeftToUs ? toGoroutine(frame, code, bias) : Step.STUCK;
    }
    // In a prologue or an epilogue, the frame pointer is the caller's.
    boolean isSaved =
        !frame.isInterrupted()
            || frame.fp() == record
            || frame.fp() == UNKNOWN
            || (site.isAssembly() && frame.pc() - bias - site.entry() > PROLOGUE_SIZE);
    if (size > 0 && isSaved && record < frame.sp()) {
      frame.assumeIfBelowCopy(record, recordOfCaller(code, pc - bias, callerSp));
    }
    frame.returnTo(pc, callerSp, size > 0 && isSaved ? frame.load(record) : frame.fp());
    return Step.RETURNED;
  }

  /** A caller that has changed stacks has its frame record on the other one. */
  private static long recordOfCaller(GoCode code, long returnAddress, long sp) {
    GoSite caller = code.siteAt(returnAddress - 1);
    if (caller == null) {
      return UNKNOWN;
    }
    return switch (caller.kind()) {
      case VISITS_SYSTEM_STACK, CALLS_C, CALLED_BY_C -> ON_OTHER_STACK;
      default -> code.abi.record(sp, caller.frameSize());
    };
  }

  /** The kernel's chain lacks the caller of a frameless function that a signal interrupted. */
  private static long lateCallerOfLeaf(StackFrame frame, GoCode code, long bias, GoSite site) {
    OtherStacks memory = frame.otherStacks();
    long pc = memory == null ? UNKNOWN : memory.load(code.abi.returnSlot(frame.sp(), 0));
    boolean fits = returnsToRecord(frame, code, pc - bias) && code.mayCall(pc - bias, site);
    return fits ? pc : UNKNOWN;
  }

  /** Whether a frameless function returns to the one whose record the frame pointer has. */
  private static boolean returnsToRecord(StackFrame frame, GoCode code, long returnAddress) {
    GoSite caller = code.siteAt(returnAddress - 1);
    return caller != null
        && (caller.frameSize() == 0
            || frame.fp() == UNKNOWN
            || frame.fp() == code.abi.record(code.abi.callerSp(frame.sp(), 0), caller.frameSize()));
  }

  /** Whether a function that sets the stack pointer has it where its frame size says. */
  private static boolean isOnOwnStack(StackFrame frame, GoCode code, long bias, GoSite site) {
    if (site.frameSize() == 0) {
      return returnsToRecord(frame, code, code.abi.returnAddress(frame, 0) - bias);
    }
    if (frame.fp() == code.abi.record(frame.sp(), site.frameSize())) {
      return true;
    }
    return frame.isInterrupted() && frame.pc() - bias - site.entry() < PROLOGUE_SIZE;
  }

  private Step fromC(StackFrame frame, GoCode code, long bias, GoSite site) {
    if (frame.isInterrupted()) {
      return isOnOwnStack(frame, code, bias, site)
          ? bySize(frame, code, bias, site)
          : toGoroutine(frame, code, bias);
    }
    if (frame.load(frame.sp() + code.notesOf(site).goroutine()) == 0) {
      // It was on the system stack already, and noted its stack pointer in place of the depth.
      return returnFrom(frame, code, site, frame.load(frame.sp() + code.notesOf(site).depth()));
    }
    if (leftAt != 0) {
      long sp = leftAt;
      leftAt = 0;
      frame.switchStack();
      return returnFrom(frame, code, site, sp);
    }
    OtherStacks memory = frame.otherStacks();
    if (memory == null || frame.kernelFollowed(frame.fp())) {
      return toGoroutine(frame, code, bias);
    }
    return endWith(frame, late.ofCall(code, bias, site, frame, memory));
  }

  /** Leaves a function that had the stack pointer {@code sp} before it changed that. */
  private static Step returnFrom(StackFrame frame, GoCode code, GoSite site, long sp) {
    int size = site.frameSize();
    frame.returnTo(
        frame.load(code.abi.returnSlot(sp, size)),
        code.abi.callerSp(sp, size),
        size > 0 ? frame.load(code.abi.record(sp, size)) : frame.fp());
    return Step.RETURNED;
  }

  private static Step toGoroutine(StackFrame frame, GoCode code, long bias) {
    long fp = frame.fp();
    if (fp >= frame.sp() && frame.load(fp + Long.BYTES) != UNKNOWN) {
      long savedFp = frame.load(fp);
      frame.returnTo(frame.load(fp + Long.BYTES), code.abi.callerSpOfRecord(fp, savedFp), savedFp);
      return Step.RETURNED;
    }
    OtherStacks memory = frame.otherStacks();
    if (memory == null || frame.kernelFollowed(fp)) {
      return frame.stuckAtSwitch(memory == null ? NOT_COPIED : OTHER_STACK);
    }
    return endWith(frame, LateCallers.aboveRecord(code, bias, fp, memory));
  }

  private static Step endWith(StackFrame frame, @Nullable LongArrayList callers) {
    if (callers == null) {
      return frame.stuckAtSwitch(OTHER_STACK);
    }
    frame.addCallee(frame.place());
    for (int i = 0; i < callers.size(); i++) {
      frame.addCallee(callers.get(i));
    }
    frame.hide();
    return Step.OUTERMOST;
  }

  /**
   * The C frames that called Go are on the system stack. Where they cannot be read, the walk goes
   * on with the Go code that called C, as Go's own tracebacks do.
   */
  private Step toC(StackFrame frame, GoCode code, long bias, GoSite site) {
    long pc = frame.load(code.abi.returnSlot(frame.sp(), site.frameSize()));
    long sp = code.abi.callerSp(frame.sp(), site.frameSize());
    GoSite standIn = code.siteAt(pc - bias);
    boolean wasCalledByGo = standIn != null && standIn.kind() == Kind.LEFT_STACK;
    OtherStacks memory = frame.otherStacks();
    if (memory != null) {
      late.noteNeed();
      long fp = frame.fp();
      long caller = memory.load(fp + Long.BYTES);
      long savedFp = memory.load(fp);
      long callerSp = code.abi.callerSpAbove(fp, site.frameSize());
      GoSite entry = code.siteAt(caller - bias - 1);
      if (entry != null
          && frame.agreesWithKernel(
              memory.load(
                  code.abi.linksEntryFromC()
                      ? code.abi.returnSlot(callerSp, entry.frameSize())
                      : savedFp + Long.BYTES))) {
        leftAt = wasCalledByGo ? sp : 0;
        frame.switchStack();
        frame.returnTo(caller, callerSp, savedFp);
        return Step.RETURNED;
      }
    }
    if (standIn != null && wasCalledByGo) {
      return returnFrom(frame, code, standIn, sp);
    }
    frame.returnTo(pc, sp, UNKNOWN);
    return Step.RETURNED;
  }
}
