package dev.footfall.internal.unwind;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.GrowingImage;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.StackCopy;
import dev.footfall.internal.perfdata.StoredChain;
import dev.footfall.internal.unwind.SiteCache.Site;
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

  /** No copy of a stack is this long, and few frames are, so an address this far is on another. */
  private static final long OTHER_STACK_DISTANCE = 128 << 10;

  /** How far below the frame that delivers an exception its helpers overwrite that frame. */
  private static final int DELIVERY_DEPTH = 2;

  /** Stands for a frame that is known to be there. No process has code at this address. */
  private static final long NAMELESS = 1;

  private final SiteCache sites;
  private final RegisterSearch registers;
  private final FrameStepper[] steppers;
  private final StackFrame frame;
  private @Nullable GrowingImage growing;
  private Cut cut = CutCauses.NO_KNOWN_CODE;

  /** The stepper that owns the frame that the walk has reached, if that is known. */
  private @Nullable FrameStepper owner;

  /** The latest code of this walk that had no call-frame information. */
  private @Nullable CodeObject guessedIn;

  /** Whether the last step followed a register that may well not be a frame pointer. */
  private boolean guessedBlindly;

  private boolean passedGeneratedCode;
  private boolean passedSignal;
  private boolean deliveringException;

  /** Takes up to 32 steppers, and asks them in this order. */
  public Unwinder(CodeImage image, RuleBook rules, List<FrameStepper> steppers) {
    this.steppers = steppers.toArray(new FrameStepper[0]);
    this.frame = new StackFrame(rules.abi);
    sites = new SiteCache(image, rules, this.steppers);
    registers = rules.abi.newRegisterSearch(sites);
  }

  /** For samples that come in step with the changes of the image. */
  public Unwinder(GrowingImage image, RuleBook rules, List<FrameStepper> steppers) {
    this(image.image(), rules, steppers);
    growing = image;
  }

  /** Lets steppers read the process whose sample is being unwound. */
  public void readOtherStacksWith(RemoteMemory reader) {
    frame.otherStacks = new OtherStacks(reader);
  }

  /** Lets go of every code object that it has seen. */
  public void forgetCode() {
    sites.clear();
    guessedIn = null;
    frame.code = null;
  }

  /**
   * Gives the address of each user frame, leaf first. A caller's is one byte before its return
   * address, unless a {@link FrameStepper} says otherwise.
   *
   * @param sample one that has user registers
   */
  public End unwind(Sample sample, long moment, LongConsumer frames) {
    return unwind(sample, moment, null, frames);
  }

  /** As {@link #unwind(Sample, long, LongConsumer)}, with more of the stack than its copy. */
  public End unwind(Sample sample, long moment, @Nullable StackMemory source, LongConsumer frames) {
    frame.start(sample, moment, source);
    sites.revision = growing == null ? 0 : growing.revision(sample.pid());
    owner = null;
    guessedIn = null;
    passedGeneratedCode = false;
    passedSignal = false;
    deliveringException = false;
    if (sample.isUser32Bit()) {
      frames.accept(frame.pc());
      return followChainOf32Bits(sample, frames);
    }
    if (isInExec(sample)) {
      return End.WHOLE;
    }
    for (FrameStepper stepper : steppers) {
      stepper.begin(sample);
    }
    boolean lacksFramePointer = frame.fp() == UNKNOWN && source != null;
    if (lacksFramePointer) {
      registers.restoreReturnAddress(frame);
    }
    for (int depth = 0; depth < StoredChain.MOST_FRAMES; depth++) {
      long sp = frame.sp();
      long pc = frame.pc();
      Step step = step(depth);
      lacksFramePointer &= frame.fp() == UNKNOWN;
      if (step == Step.STUCK && lacksFramePointer && registers.restoreFramePointer(frame)) {
        step = step(depth);
      }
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
        cut = whyStopped(sample);
        return followChain(sample, frames);
      }
      if (source != null) {
        source.reached(frame);
      }
      passedSignal |= frame.isInterrupted();
      // Only a signal or a runtime leads to a lower address, on another stack.
      boolean mayBeLower = frame.isInterrupted() || frame.hasSwitchedStack;
      if ((frame.sp() < sp && !mayBeLower) || (frame.sp() == sp && frame.pc() == pc)) {
        return cut(goneAstray());
      }
    }
    return cut(CutCauses.TOO_MANY_FRAMES);
  }

  /** Why the last walk was not whole. */
  public Cut cut() {
    return cut;
  }

  /** Goes on with the kernel's chain, from a frame whose link lies outside the copy. */
  private End followChain(Sample sample, LongConsumer frames) {
    boolean allLinked = frame.runtimeThatSwitchesStacks() != null;
    int next = KernelChain.find(sample, frame, frame.link);
    // A chain that has nothing of a lower stack may have ended only for that, as AArch64's do.
    if (next == KernelChain.NOWHERE || (next == sample.callChainLength() && frame.isBelowCopy())) {
      return cut.end();
    }
    for (; next < sample.callChainLength(); next++) {
      long pc = frame.abi.withoutSignature(sample.callChain(next));
      Site site = sites.of(frame, pc, false);
      FrameRule rule = site.object instanceof MappedFile ? sites.ruleOf(site) : null;
      if (rule == null) {
        return cut.end();
      }
      frames.accept(pc - 1);
      if (rule == FrameRule.Fixed.OUTERMOST) {
        return End.WHOLE;
      } else if (!allLinked && !rule.linksFramePointer(frame.abi)) {
        return cut.equals(CutCauses.ABSENT_PAGE)
            ? leaveThreadEntry(sample, pc, rule, frames)
            : cut.end();
      }
    }
    if (!allLinked) {
      return cut.end();
    }
    return KernelChain.isAtLimit(sample) ? cut(CutCauses.LONG_CHAIN) : End.WHOLE;
  }

  /**
   * The kernel's chain ends in glibc's first function of a thread, which keeps no frame pointer.
   * That frame lasts as long as the thread, so it can be read later. It is known by its outermost
   * caller.
   */
  private End leaveThreadEntry(Sample sample, long pc, FrameRule rule, LongConsumer frames) {
    OtherStacks live = frame.otherStacks();
    long start = frame.copyStart() + sample.userStack().size();
    for (long slot = start;
        live != null && slot < start + OTHER_STACK_DISTANCE;
        slot += Long.BYTES) {
      long word = live.load(slot);
      if (word == UNKNOWN) {
        break;
      }
      if (word == pc) {
        frame.switchStack();
        frame.returnTo(pc, slot + Long.BYTES, UNKNOWN);
        if (rule.apply(frame) == Step.RETURNED && isOutermost(frame.pc())) {
          frames.accept(frame.pc() - 1);
          return End.WHOLE;
        }
      }
    }
    return cut.end();
  }

  private boolean isOutermost(long returnAddress) {
    Site site = sites.of(frame, returnAddress, false);
    return site.object instanceof MappedFile && sites.ruleOf(site) == FrameRule.Fixed.OUTERMOST;
  }

  private End followChainOf32Bits(Sample sample, LongConsumer frames) {
    int first = KernelChain.firstCaller(sample);
    if (first == KernelChain.NOWHERE || first >= sample.callChainLength()) {
      return cut(CutCauses.COPY_OF_32_BITS);
    }
    for (int i = first; i < sample.callChainLength(); i++) {
      if (sites.of(frame, sample.callChain(i), false).object == null) {
        return cut(CutCauses.COPY_OF_32_BITS);
      }
      frames.accept(sample.callChain(i) - 1);
    }
    return KernelChain.isAtLimit(sample) ? cut(CutCauses.LONG_CHAIN) : End.WHOLE;
  }

  /** Until the new program starts, the registers are the old one's, whose memory is gone. */
  private boolean isInExec(Sample sample) {
    return sample.cpuMode() == CpuMode.KERNEL
        && sample.userStack().size() == 0
        && sites.of(frame, frame.pc(), true).object == null;
  }

  private Cut whyStopped(Sample sample) {
    if (frame.hasReadPastCopy() && !guessedBlindly) {
      long depth = frame.sp() - frame.copyStart();
      if (passedSignal && isFar(depth)) {
        return CutCauses.SIGNAL_STACK;
      }
      if (StackCopy.isFull(sample)) {
        return CutCauses.ofFullCopy(sample.event().attr().userStackSize(), passedGeneratedCode);
      }
      if (StackCopy.stopsAtPage(sample, frame.copyStart())) {
        return CutCauses.ABSENT_PAGE;
      }
      // The copy reaches the stack's top, so the walk has gone astray.
    }
    Cut known = frame.whyStuck();
    return known != null ? known : goneAstray();
  }

  private Cut goneAstray() {
    return deliveringException
        ? CutCauses.ENTERING_HANDLER
        : CutCauses.ofFailure(guessedIn, passedGeneratedCode, frame.runtimeThatSwitchesStacks());
  }

  private static boolean isFar(long distance) {
    return Long.compareUnsigned(distance, OTHER_STACK_DISTANCE) > 0;
  }

  private End cut(Cut why) {
    cut = why;
    return why.end();
  }

  private Step step(int depth) {
    frame.beginStep();
    guessedBlindly = false;

    if (frame.lacksCaller) {
      frame.lacksCaller = false;
      frame.addCallee(frame.place());
      frame.showAs(NAMELESS);
      return frame.followFramePointer();
    }
    if (owner != null) {
      return stepWith(owner);
    }
    Site site = sites.of(frame, frame.pc(), frame.isInterrupted());
    boolean isInFile = site.object instanceof MappedFile;
    frame.code = site.object;
    frame.codeOffset = site.offset();
    for (int left = site.claimants; left != 0; left &= left - 1) {
      Step step = stepWith(steppers[Integer.numberOfTrailingZeros(left)]);
      if (step != Step.DECLINED) {
        passedGeneratedCode |= !isInFile;
        return step;
      }
    }
    passedGeneratedCode |= !isInFile && site.object != null;
    FrameRule rule = sites.ruleOf(site);
    if (rule == FrameRule.Fixed.FRAME_POINTER) {
      // A file may hold anything in that register, until a step in it has worked.
      guessedBlindly =
          (site.object instanceof MappedFile file && !file.equals(guessedIn))
              || (frame.fp() != UNKNOWN && isFar(frame.fp() - frame.sp()));
      guessedIn = site.object;
    }
    if (rule != null) {
      deliveringException |= depth <= DELIVERY_DEPTH && rule.deliversExceptions();
      if (rule.linksFramePointer(frame.abi) || frame.runtimeThatSwitchesStacks() != null) {
        frame.link = frame.fp();
      }
      return rule.apply(frame);
    }
    if (depth == 0) {
      return FrameRule.Fixed.FRAME_POINTER.apply(frame);
    }
    // The last step went astray: this is no return address.
    frame.hide();
    return Step.STUCK;
  }

  private Step stepWith(FrameStepper stepper) {
    Step step = stepper.step(frame);
    owner = step == Step.RETURNED && stepper.ownsCaller() ? stepper : null;
    return step;
  }
}
