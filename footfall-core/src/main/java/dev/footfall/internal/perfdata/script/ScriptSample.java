package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.perfdata.Sample;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One sample of a text. It is a flyweight; a field that the text does not show is 0. */
public final class ScriptSample {
  /** What {@link #task} gives if the text shows no process or thread. */
  public static final int NO_TASK = -2;

  long moment;
  long repeats = 1;
  int task = NO_TASK;
  long ip;
  long dataAddress;
  int branchCount;
  int callChainLength;
  @Nullable String leafFile;
  private long[] branches = new long[32 * Sample.BRANCH_WORDS];
  private long[] callChain = new long[32];

  /** Its offset in the text, which orders it among the {@link Sideband} lines. */
  public long moment() {
    return moment;
  }

  /** How many equal samples it stands for, in a text that was aggregated. */
  public long repeats() {
    return repeats;
  }

  /** The process id if the text shows it, else the thread id, which looks the same. */
  public int task() {
    return task;
  }

  /** 0 where a call chain is printed in its place. */
  public long ip() {
    return ip;
  }

  public long dataAddress() {
    return dataAddress;
  }

  public int branchCount() {
    return branchCount;
  }

  /** The branch stack, laid out as {@link Sample#branches} has it. */
  public long[] branches() {
    return branches;
  }

  public int callChainLength() {
    return callChainLength;
  }

  /** Entry 0 is the innermost. For user code most versions of perf print a file offset. */
  public long callChain(int index) {
    return callChain[index];
  }

  /** The file of the innermost call-chain entry, if the text names it. */
  public @Nullable String leafFile() {
    return leafFile;
  }

  void clear() {
    repeats = 1;
    task = NO_TASK;
    ip = 0;
    dataAddress = 0;
    branchCount = 0;
    callChainLength = 0;
    leafFile = null;
  }

  void addBranch(long from, long to, boolean mispredicted) {
    int at = branchCount++ * Sample.BRANCH_WORDS;
    if (at == branches.length) {
      branches = Arrays.copyOf(branches, 2 * at);
    }
    branches[at] = from;
    branches[at + 1] = to;
    branches[at + 2] = mispredicted ? Sample.MISPREDICTED : 0;
  }

  void addCaller(long address) {
    if (callChainLength == callChain.length) {
      callChain = Arrays.copyOf(callChain, 2 * callChainLength);
    }
    callChain[callChainLength++] = address;
  }
}
