package dev.footfall.internal.analysis;

import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Sample;
import java.util.Arrays;

/**
 * The run-time addresses of one sample's frames, leaf first. Each lies inside the instruction that
 * was running, so for a caller it is one byte before the return address. A reusable buffer.
 */
public final class CallStack {
  private long[] addresses = new long[256];
  private CpuMode[] modes = new CpuMode[256];
  private int depth;

  public int depth() {
    return depth;
  }

  public long address(int level) {
    return addresses[level];
  }

  public CpuMode mode(int level) {
    return modes[level];
  }

  /** Takes the sample's address, call chain and, for {@code --call-graph lbr}, branch stack. */
  public void read(Sample sample) {
    depth = 0;
    add(sample.ip(), sample.cpuMode());
    readChain(sample);
    if ((sample.event().attr().branchSampleType() & EventAttr.BRANCH_CALL_STACK) != 0) {
      readBranchCalls(sample);
    }
  }

  private void readChain(Sample sample) {
    CpuMode mode = sample.cpuMode();
    boolean isProgramCounter = true;
    boolean leafSeen = false;
    for (int i = 0; i < sample.callChainLength(); i++) {
      long entry = sample.callChain(i);
      if (CpuMode.isMarker(entry)) {
        mode = CpuMode.ofMarker(entry);
        isProgramCounter = true;
        continue;
      }
      if (!leafSeen && mode == sample.cpuMode()) {
        // The chain starts where the interrupt came. The sample's own address is more precise.
        leafSeen = true;
        addresses[0] = sample.ip() == 0 ? entry : sample.ip();
      } else if (entry != 0 && !(mode == CpuMode.KERNEL && sample.cpuMode() == CpuMode.USER)) {
        add(isProgramCounter ? entry : entry - 1, mode);
      }
      isProgramCounter = false;
    }
  }

  /** The hardware keeps the calls that have not returned, which replace the chain's user part. */
  private void readBranchCalls(Sample sample) {
    if (sample.branchCount() == 0) {
      return;
    }
    int firstUser = 0;
    while (firstUser < depth && modes[firstUser] != CpuMode.USER) {
      firstUser++;
    }
    if (firstUser < depth) {
      depth = firstUser + 1;
    } else {
      add(sample.branchTo(0), CpuMode.USER);
    }
    for (int i = 0; i < sample.branchCount(); i++) {
      add(sample.branchFrom(i), CpuMode.USER);
    }
  }

  private void add(long address, CpuMode mode) {
    if (depth == addresses.length) {
      addresses = Arrays.copyOf(addresses, 2 * depth);
      modes = Arrays.copyOf(modes, 2 * depth);
    }
    addresses[depth] = address;
    modes[depth++] = mode;
  }
}
