package dev.footfall.internal.unwind;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.StackCopy;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Walks the user stacks of samples. One thread's own. */
public final class Unwinder {
  /** How a walk ended. */
  public enum End {
    WHOLE,
    /** The stack goes on beyond what was recorded of it. */
    TRUNCATED,
    /** A frame's caller was not found. */
    FAILED
  }

  /** An address further than this above the stack pointer is not taken for the stack's. */
  static final long MAX_STACK_SIZE = 64 << 20;

  /** The largest copy holds no more return addresses. It ends a walk that goes in circles. */
  private static final int MAX_FRAMES = 8192;

  /** No copy of a stack is this long, and few frames are, so an address this far is on another. */
  private static final long OTHER_STACK_DISTANCE = 128 << 10;

  /** How far below the frame that delivers an exception its helpers overwrite that frame. */
  private static final int DELIVERY_DEPTH = 2;

  private static final int SLOT_BITS = 14;

  private final CodeImage image;
  private final RuleBook rules;
  private final FrameStepper[] steppers;
  private final StackFrame frame;
  private final @Nullable Site[] sites = new Site[1 << SLOT_BITS];
  private String whyCut = "";

  /** The latest code of this walk that had no call-frame information. */
  private @Nullable CodeObject guessedIn;

  /** Whether the last step followed a frame pointer that leads off this stack. */
  private boolean guessedFarAway;

  private boolean passedGeneratedCode;
  private boolean passedSignal;
  private boolean deliveringException;

  /**
   * What is known of an instruction in one process, during {@code [from, until)}.
   *
   * @param rule null where no code is mapped
   * @param described false if the rule is only the convention for frame pointers
   * @param claimants a bit for each stepper that wants to be asked
   */
  private record Site(
      int pid,
      long pc,
      boolean interrupted,
      long from,
      long until,
      @Nullable CodeObject object,
      @Nullable FrameRule rule,
      boolean described,
      int claimants) {}

  /** Takes up to 32 steppers, and asks them in this order. */
  public Unwinder(CodeImage image, RuleBook rules, List<FrameStepper> steppers) {
    this.image = image;
    this.rules = rules;
    this.steppers = steppers.toArray(new FrameStepper[0]);
    this.frame = new StackFrame(rules.abi);
  }

  /**
   * Gives the address of each user frame, leaf first. A caller's is one byte before its return
   * address, unless a {@link FrameStepper} says otherwise.
   *
   * @param sample one that has user registers
   */
  public End unwind(Sample sample, long moment, LongConsumer frames) {
    frame.start(sample, moment);
    guessedIn = null;
    passedGeneratedCode = false;
    passedSignal = false;
    deliveringException = false;
    if (sample.isUser32Bit()) {
      frames.accept(frame.pc());
      return cut(End.FAILED, CutCauses.THIRTY_TWO_BITS);
    }
    if (isInExec(sample)) {
      return End.WHOLE;
    }
    for (FrameStepper stepper : steppers) {
      stepper.begin(sample);
    }
    for (int depth = 0; depth < MAX_FRAMES; depth++) {
      long sp = frame.sp();
      long pc = frame.pc();
      Step step = step(depth);
      for (int i = 0; i < frame.callees.size(); i++) {
        frames.accept(frame.callees.get(i));
      }
      if (frame.place() != StackFrame.HIDDEN) {
        frames.accept(frame.place());
      }
      if (step == Step.OUTERMOST || (step == Step.RETURNED && frame.pc() == 0)) {
        return End.WHOLE;
      }
      if (step != Step.RETURNED || frame.pc() == UNKNOWN || frame.sp() == UNKNOWN) {
        return stop(sample);
      }
      passedSignal |= frame.isInterrupted();
      // Only a signal leads to a lower address, from a stack of its own.
      if ((frame.sp() < sp && !frame.isInterrupted()) || (frame.sp() == sp && frame.pc() == pc)) {
        break;
      }
    }
    return goneAstray();
  }

  /** Why the last walk was not whole, with the cure if there is one. */
  public String whyCut() {
    return whyCut;
  }

  /** Until the new program starts, the registers are the old one's, whose memory is gone. */
  private boolean isInExec(Sample sample) {
    return sample.cpuMode() == CpuMode.KERNEL
        && sample.userStack().size() == 0
        && site().object == null;
  }

  private End stop(Sample sample) {
    if (frame.hasReadPastCopy() && !guessedFarAway) {
      long depth = frame.sp() - frame.copyStart();
      if (passedSignal && isFar(depth)) {
        return cut(End.TRUNCATED, CutCauses.SIGNAL_STACK);
      }
      if (StackCopy.isFull(sample)) {
        int size = sample.event().attr().userStackSize();
        return cut(End.TRUNCATED, CutCauses.ofFullCopy(size, passedGeneratedCode));
      }
      if (StackCopy.stopsAtPage(sample, frame.copyStart())) {
        return cut(End.TRUNCATED, CutCauses.ABSENT_PAGE);
      }
      // The copy reaches the stack's top, so the walk has gone astray.
    }
    String known = frame.whyStuck();
    return known != null ? cut(End.FAILED, known) : goneAstray();
  }

  private End goneAstray() {
    return cut(
        End.FAILED,
        deliveringException
            ? CutCauses.ENTERING_HANDLER
            : CutCauses.ofFailure(
                guessedIn, passedGeneratedCode, frame.runtimeThatSwitchesStacks()));
  }

  private static boolean isFar(long distance) {
    return Long.compareUnsigned(distance, OTHER_STACK_DISTANCE) > 0;
  }

  private End cut(End end, String why) {
    whyCut = why;
    return end;
  }

  private Step step(int depth) {
    frame.beginStep();
    guessedFarAway = false;
    Site site = site();
    boolean isInFile = site.object instanceof MappedFile;
    for (int left = site.claimants; left != 0; left &= left - 1) {
      Step step = steppers[Integer.numberOfTrailingZeros(left)].step(frame);
      if (step != Step.DECLINED) {
        passedGeneratedCode |= !isInFile;
        return step;
      }
    }
    passedGeneratedCode |= !isInFile && site.object != null;
    if (site.rule != null) {
      guessedIn = site.described ? guessedIn : site.object;
      guessedFarAway = !site.described && frame.fp() != UNKNOWN && isFar(frame.fp() - frame.sp());
      deliveringException |= depth <= DELIVERY_DEPTH && site.rule.deliversExceptions();
      return site.rule.apply(frame);
    }
    if (depth == 0) {
      return FrameRule.Fixed.FRAME_POINTER.apply(frame);
    }
    // The last step went astray: this is no return address.
    frame.hide();
    return Step.STUCK;
  }

  private Site site() {
    long pc = frame.pc();
    long hash = (pc + ((long) frame.pid() << 40)) * 0x9e3779b97f4a7c15L;
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
    Site site = sites[slot];
    if (site == null
        || site.pc != pc
        || site.pid != frame.pid()
        || site.interrupted != frame.isInterrupted()
        || frame.time() < site.from
        || frame.time() >= site.until) {
      site = find(frame.pid(), pc, frame.isInterrupted());
      sites[slot] = site;
    }
    return site;
  }

  private Site find(int pid, long pc, boolean interrupted) {
    long instruction = interrupted ? pc : pc - 1;
    Span span = image.resolve(pid, frame.time(), instruction);
    Mapping mapping = span.mapping();
    if (mapping == null || !mapping.executable() || mapping.object().kind() == CodeKind.KERNEL) {
      int claimants = claimantsOf(null, instruction);
      return new Site(
          pid, pc, interrupted, span.from(), span.until(), null, null, false, claimants);
    }
    FrameRule rule = rules.find(mapping.object(), mapping.offsetOf(pc), interrupted);
    boolean described = rule != FrameRule.Fixed.FRAME_POINTER;
    CodeObject code = mapping.object();
    int claimants = claimantsOf(code, mapping.offsetOf(instruction));
    return new Site(
        pid, pc, interrupted, span.from(), span.until(), code, rule, described, claimants);
  }

  private int claimantsOf(@Nullable CodeObject code, long offset) {
    int claimants = 0;
    for (int i = 0; i < steppers.length; i++) {
      claimants |= steppers[i].claims(code, offset) ? 1 << i : 0;
    }
    return claimants;
  }
}
