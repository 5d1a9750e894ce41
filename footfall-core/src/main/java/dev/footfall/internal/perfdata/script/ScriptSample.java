package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.perfdata.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One sample of a text. It is a flyweight. An address that the text does not show is 0. The thread,
 * CPU, time, period and names are details, which are read only on request.
 */
public final class ScriptSample {
  /** What {@link #task} gives if the text shows no process or thread. */
  public static final int NO_TASK = -2;

  long moment;
  long repeats = 1;
  int task = NO_TASK;
  int tid = NO_TASK;
  boolean hasBothIds;
  int cpu = -1;
  long time = -1;
  long period = -1;
  String command = "";
  String event = "";
  long ip;
  long dataAddress;
  int branchCount;
  boolean hasCallChain;
  final List<ScriptFrame> frames = new ArrayList<>();
  private long[] branches = new long[32 * Sample.BRANCH_WORDS];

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

  /** The thread id if the text shows it, else the same as {@link #task}. */
  public int tid() {
    return tid;
  }

  /** Whether the text shows both the process and the thread. */
  public boolean hasBothIds() {
    return hasBothIds;
  }

  /** -1 if the text does not show it. */
  public int cpu() {
    return cpu;
  }

  /** In nanoseconds; -1 if the text does not show it. */
  public long time() {
    return time;
  }

  /** -1 if the text does not show it. */
  public long period() {
    return period;
  }

  /** Empty if the text does not show it. */
  public String command() {
    return command;
  }

  /** Empty if the text does not show it. */
  public String event() {
    return event;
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

  public boolean hasCallChain() {
    return hasCallChain;
  }

  /** The call chain, innermost first, or else the frame of the ip if details were asked for. */
  public List<ScriptFrame> frames() {
    return frames;
  }

  void clear() {
    repeats = 1;
    task = tid = NO_TASK;
    hasBothIds = hasCallChain = false;
    cpu = -1;
    time = period = -1;
    command = event = "";
    ip = 0;
    dataAddress = 0;
    branchCount = 0;
    frames.clear();
  }

  void makeRoomForBranch() {
    if (branchCount * Sample.BRANCH_WORDS == branches.length) {
      branches = Arrays.copyOf(branches, 2 * branches.length);
    }
  }

  void addBranch(long from, long to, boolean mispredicted) {
    makeRoomForBranch();
    int at = branchCount++ * Sample.BRANCH_WORDS;
    branches[at] = from;
    branches[at + 1] = to;
    branches[at + 2] = mispredicted ? Sample.MISPREDICTED : 0;
  }
}
