package dev.footfall.internal.unwind;

import static dev.footfall.internal.unwind.StackFrame.UNKNOWN;

import dev.footfall.internal.unwind.Aarch64Calls.Function;
import dev.footfall.internal.unwind.SiteCache.Site;
import org.jspecify.annotations.Nullable;

/**
 * Most system calls are made by a leaf, whose return address is only in the link register. But the
 * leaf's caller has saved its own, and the call before that address says which function it is:
 *
 * <pre>
 *   the stack has    a return address in   outer:  bl middle
 *   the code has                           middle: bl leaf      and so the link register
 * </pre>
 *
 * Earlier calls have left return addresses in local variables. One counts only if it is where the
 * function that it names would have saved it.
 */
final class Aarch64RegisterSearch implements RegisterSearch {
  private static final int LONGEST_SEARCH = 64 << 10;

  private final SiteCache sites;
  private final Aarch64Calls calls;

  Aarch64RegisterSearch(SiteCache sites) {
    this.sites = sites;
    calls = new Aarch64Calls(sites);
  }

  @Override
  public void restoreReturnAddress(StackFrame frame) {
    FrameRule rule = sites.leafRuleOf(sites.of(frame, frame.pc(), true));
    if (rule == null) {
      return;
    }
    Function leaf = calls.functionAt(frame, frame.pc());
    long callerSp = frame.sp() + rule.frameSize(frame.abi);
    for (long slot = callerSp; leaf != null && mayBeSlot(frame, slot); slot += Long.BYTES) {
      long returnAddress = frame.abi.withoutSignature(frame.load(slot));
      if (!calls.followsCall(frame, returnAddress)) {
        continue;
      }
      for (Function caller : calls.calledBefore(frame, returnAddress)) {
        long link = calls.returnFrom(frame, caller, leaf);
        if (link != UNKNOWN && savesAt(frame, caller, link, slot - callerSp)) {
          frame.set(frame.abi.returnAddress, link);
          frame.set(frame.abi.fp, slot - Long.BYTES);
          return;
        }
      }
      if (calls.isIndirect(frame, returnAddress) && isChained(frame, slot - Long.BYTES)) {
        frame.set(frame.abi.fp, slot - Long.BYTES);
        frame.lacksCaller = true;
        return;
      }
    }
  }

  @Override
  public boolean restoreFramePointer(StackFrame frame) {
    Function function = calls.functionAt(frame, frame.pc() - 1);
    long expected = frame.sp() + (function == null ? 0 : calls.depthOfRecord(function));
    for (long fp = expected; mayBeSlot(frame, fp + Long.BYTES); fp += Long.BYTES) {
      long returnAddress = frame.abi.withoutSignature(frame.load(fp + Long.BYTES));
      if (calls.followsCall(frame, returnAddress)
          && (fp == expected || mayCall(frame, returnAddress, function))) {
        frame.set(frame.abi.fp, fp);
        return true;
      }
    }
    return false;
  }

  private boolean mayCall(StackFrame frame, long returnAddress, @Nullable Function function) {
    return function == null
        || calls.isIndirect(frame, returnAddress)
        || calls.calledBefore(frame, returnAddress).contains(function);
  }

  /** Whether a function that waits at {@code link} has its return address so far above its sp. */
  private boolean savesAt(StackFrame frame, Function function, long link, long distance) {
    FrameRule rule = sites.ruleOf(sites.of(frame, link, false));
    long described = rule == null ? UNKNOWN : rule.returnSlot(frame.abi);
    // A function that is described by its frame pointer may have allocated more.
    return described == UNKNOWN
        ? distance >= calls.depthOfRecord(function) + Long.BYTES
        : distance == described;
  }

  /** Whether a frame record leads to another, as one that is in use does. */
  private boolean isChained(StackFrame frame, long record) {
    long next = frame.load(record);
    if (next <= record || next - record > Unwinder.MAX_STACK_SIZE) {
      return false;
    }
    long returnAddress = frame.abi.withoutSignature(frame.load(next + Long.BYTES));
    Site site = sites.of(frame, returnAddress, false);
    return site.object != null;
  }

  private static boolean mayBeSlot(StackFrame frame, long address) {
    return address - frame.sp() < LONGEST_SEARCH && frame.load(address) != UNKNOWN;
  }
}
