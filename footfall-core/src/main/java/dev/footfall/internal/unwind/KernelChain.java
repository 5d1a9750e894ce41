package dev.footfall.internal.unwind;

import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Sample;

/**
 * The return addresses that the kernel found along the frame pointers at a sample's moment. Unlike
 * the copy, they go on into other stacks.
 */
final class KernelChain {
  static final int NOWHERE = -1;

  private static final int USUAL_LIMIT = 127;

  private KernelChain() {}

  /** The index of the first user-space caller, or {@link #NOWHERE} if there is no user part. */
  static int firstCaller(Sample sample) {
    for (int i = 0; i < sample.callChainLength(); i++) {
      if (sample.callChain(i) == CpuMode.MARKER_USER) {
        return i + 2;
      }
    }
    return NOWHERE;
  }

  /** The index of the return address above a frame pointer, if the kernel passed that. */
  static int find(Sample sample, StackFrame frame, long wanted) {
    int index = firstCaller(sample);
    if (index == NOWHERE) {
      return NOWHERE;
    }
    // For a probe on a function's first instruction, the kernel adds the caller.
    if (sample.event().attr().type() == EventAttr.TYPE_TRACEPOINT
        && index < sample.callChainLength()
        && sample.callChain(index) == frame.copied(frame.copyStart())) {
      index++;
    }

    long fp = sample.userRegister(frame.abi.kernelNumber(frame.abi.fp));
    for (; fp != StackFrame.UNKNOWN && index <= sample.callChainLength(); index++) {
      if (fp == wanted) {
        return index;
      }
      fp = frame.copied(fp);
    }
    return NOWHERE;
  }

  /** True too if the sample has no chain. */
  static boolean mayHave(Sample sample, long returnAddress) {
    int first = firstCaller(sample);
    for (int i = first; first != NOWHERE && i < sample.callChainLength(); i++) {
      if (sample.callChain(i) == returnAddress) {
        return true;
      }
    }
    return first == NOWHERE;
  }

  /** Whether the kernel may have stopped for its limit rather than at the chain's end. */
  static boolean isAtLimit(Sample sample) {
    int frames = 0;
    for (int i = 0; i < sample.callChainLength(); i++) {
      frames += CpuMode.isMarker(sample.callChain(i)) ? 0 : 1;
    }
    int limit = sample.event().attr().maxStack();
    return frames >= (limit == 0 ? USUAL_LIMIT : limit);
  }
}
