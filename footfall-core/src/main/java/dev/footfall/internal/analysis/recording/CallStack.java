package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.StoredChain;
import dev.footfall.internal.unwind.Cut;
import dev.footfall.internal.unwind.LeafCallers;
import dev.footfall.internal.unwind.Unwinder;
import dev.footfall.internal.unwind.Unwinder.End;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The run-time addresses of one sample's frames, leaf first. Each lies inside the instruction that
 * was running, so for a caller it is one byte before the return address. A reusable buffer.
 */
public final class CallStack {
  /** The default of {@code kernel.perf_event_max_stack}, for a recording that names no limit. */
  private static final int USUAL_LONGEST_CHAIN = 127;

  private static final String AT_CHAIN_LIMIT =
      "the kernel follows only so many frames; raise kernel.perf_event_max_stack, and N of perf's"
          + " --call-graph fp,N if that was given";

  private final PerfData data;
  private final @Nullable Unwinder unwinder;
  private final @Nullable LeafCallers leafCallers;

  private End end = End.WHOLE;
  private String whyCut = "";
  private long[] addresses = new long[256];
  private CpuMode[] modes = new CpuMode[256];
  private int depth;

  public CallStack(Recording recording) {
    data = recording.data();
    unwinder = recording.unwinding().newUnwinder();
    leafCallers = recording.unwinding().newLeafCallers();
  }

  /** Whether the last frame is the stack's root, and if not, why. */
  public End end() {
    return end;
  }

  /** The cause and any cure, unless the stack is whole. */
  public String whyCut() {
    return whyCut;
  }

  public int depth() {
    return depth;
  }

  public long address(int level) {
    return addresses[level];
  }

  public CpuMode mode(int level) {
    return modes[level];
  }

  /**
   * Takes the sample's address and call chain. The user part comes from the branch stack for {@code
   * --call-graph lbr}, and from the copy of the stack for {@code --call-graph dwarf}.
   */
  public void read(Sample sample) {
    reserve(1 + sample.callChainLength());
    if (sample.event().attr().isUnwound()) {
      readStoredChain(sample);
      return;
    }
    readChain(sample);
    if (hasBranchCalls(sample)) {
      readBranchCalls(sample);
    } else if (unwinder != null && hasStackCopy(sample)) {
      unwind(unwinder, sample);
    } else if (leafCallers != null && sample.callChainLength() > 0) {
      addCallerOfLeaf(sample);
    }
  }

  /**
   * The return address that a chain lacks after its first user entry, or {@link LeafCallers#NONE}.
   */
  public long callerOfLeaf(Sample sample, long leaf) {
    return leafCallers == null || !sample.hasUserRegisters()
        ? LeafCallers.NONE
        : leafCallers.missingAfter(leaf, sample, data.momentOf(sample));
  }

  private void addCallerOfLeaf(Sample sample) {
    int leaf = firstUserLevel();
    long caller = leaf < depth ? callerOfLeaf(sample, addresses[leaf]) : LeafCallers.NONE;
    if (caller != LeafCallers.NONE) {
      add(0, CpuMode.USER);
      System.arraycopy(addresses, leaf + 1, addresses, leaf + 2, depth - leaf - 2);
      addresses[leaf + 1] = caller - 1;
    }
  }

  /** Whether two samples of an event that agree in address, mode and chain have the same stack. */
  public static boolean followsFromChain(EventAttr attr) {
    return !attr.samples(SampleField.REGS_USER | SampleField.BRANCH_STACK);
  }

  /** Whether the user frames of {@link #read} are an unwinder's, and not the kernel's chain. */
  public boolean rebuildsUserPart(Sample sample) {
    return sample.event().attr().isUnwound()
        || hasBranchCalls(sample)
        || (unwinder != null && hasStackCopy(sample));
  }

  private static boolean hasBranchCalls(Sample sample) {
    return (sample.event().attr().branchSampleType() & EventAttr.BRANCH_CALL_STACK) != 0;
  }

  private static boolean hasStackCopy(Sample sample) {
    return sample.hasUserRegisters() && sample.event().attr().samples(SampleField.STACK_USER);
  }

  private void unwind(Unwinder unwinder, Sample sample) {
    depth = firstUserLevel();
    end = unwinder.unwind(sample, data.momentOf(sample), address -> add(address, CpuMode.USER));
    whyCut = unwinder.cut().why();
    if (depth == 0) {
      add(sample.ip(), sample.cpuMode());
    }
  }

  /** Its first user frame is what the unwinder made of the sampled address, such as a bytecode. */
  private void readStoredChain(Sample sample) {
    end = End.WHOLE;
    depth = 0;
    CpuMode mode = sample.cpuMode();
    boolean isProgramCounter = true;
    for (int i = 0; i < sample.callChainLength(); i++) {
      long entry = sample.callChain(i);
      if (CpuMode.isMarker(entry)) {
        mode = CpuMode.ofMarker(entry);
        isProgramCounter = true;
      } else if (StoredChain.isCut(entry)) {
        Cut cut = Unwinding.cutNumbered(StoredChain.causeOf(entry));
        end = cut.end();
        whyCut = cut.why();
      } else if (mode == CpuMode.USER || sample.cpuMode() != CpuMode.USER) {
        add(
            depth == 0 && mode != CpuMode.USER ? sample.ip() : isProgramCounter ? entry : entry - 1,
            mode);
        isProgramCounter = false;
      }
    }
    if (depth == 0) {
      add(sample.ip(), sample.cpuMode());
    }
  }

  private int firstUserLevel() {
    int level = 0;
    while (level < depth && modes[level] != CpuMode.USER) {
      level++;
    }
    return level;
  }

  private void readChain(Sample sample) {
    CpuMode sampled = sample.cpuMode();
    CpuMode mode = sampled;
    addresses[0] = sample.ip();
    modes[0] = sampled;
    int level = 1;
    int pastInstruction = 0;
    boolean leafSeen = false;
    int frames = 0;
    int userFrames = 0;
    for (int i = 0; i < sample.callChainLength(); i++) {
      long entry = sample.callChain(i);
      if (CpuMode.isMarker(entry)) {
        mode = CpuMode.ofMarker(entry);
        pastInstruction = 0;
        continue;
      }
      if (!leafSeen && mode == sampled) {
        // The chain starts where the interrupt came. The sample's own address is more precise.
        leafSeen = true;
        addresses[0] = sample.ip() == 0 ? entry : sample.ip();
      } else if (entry != 0 && !(mode == CpuMode.KERNEL && sampled == CpuMode.USER)) {
        addresses[level] = entry - pastInstruction;
        modes[level++] = mode;
      }
      pastInstruction = 1;
      frames++;
      userFrames += mode == CpuMode.USER ? 1 : 0;
    }
    depth = level;
    int recorded = sample.event().attr().maxStack();
    int limit = recorded == 0 ? USUAL_LONGEST_CHAIN : recorded;
    // A user part that was deferred has the limit to itself.
    end = frames == limit || userFrames == limit ? End.TRUNCATED : End.WHOLE;
    whyCut = AT_CHAIN_LIMIT;
  }

  /** The hardware keeps the calls that have not returned, which replace the chain's user part. */
  private void readBranchCalls(Sample sample) {
    if (sample.branchCount() == 0) {
      return;
    }
    int firstUser = firstUserLevel();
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
    reserve(depth + 1);
    addresses[depth] = address;
    modes[depth++] = mode;
  }

  private void reserve(int frames) {
    if (frames > addresses.length) {
      grow(2 * frames);
    }
  }

  private void grow(int frames) {
    addresses = Arrays.copyOf(addresses, frames);
    modes = Arrays.copyOf(modes, frames);
  }
}
