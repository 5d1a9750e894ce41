package dev.footfall.internal.model.stacks;

import org.jspecify.annotations.Nullable;

/** What a thread did during a piece of its life. Recordings store the numbers. */
public enum WallState {
  RUNNING(0, ""),
  /** On a CPU where no sample fell: mostly in the kernel, if the user may not sample that. */
  RUNNING_UNSAMPLED(1, "[on-cpu: not sampled]"),
  RUNNABLE(2, "[off-cpu: runnable]"),
  SLEEP(3, "[off-cpu: sleep]"),
  LOCK(4, "[off-cpu: lock]"),
  POLL(5, "[off-cpu: poll]"),
  NETWORK(6, "[off-cpu: network]"),
  DISK(7, "[off-cpu: disk]"),
  PAGE_FAULT(8, "[off-cpu: page fault]"),
  PIPE(9, "[off-cpu: pipe]"),
  CHILD(10, "[off-cpu: child]"),
  STOPPED(11, "[off-cpu: stopped]"),
  OTHER(12, "[off-cpu: other]"),
  /** A wait of which no stack was read. */
  UNSEEN(13, "[off-cpu: not sampled]");

  /** The name of the event whose samples have a state. */
  public static final String EVENT = "wall";

  private static final WallState[] ALL = values();

  private final int number;
  private final String frame;

  WallState(int number, String frame) {
    this.number = number;
    this.frame = frame;
  }

  /** A number that a later version has added is {@link #OTHER}. */
  public static WallState numbered(long number) {
    for (WallState state : ALL) {
      if (state.number == number) {
        return state;
      }
    }
    return OTHER;
  }

  /** The state that a stack's leaf stands for, or null if it is a function. */
  public static @Nullable WallState ofFrame(String name) {
    for (WallState state : ALL) {
      if (state != RUNNING && state.frame.equals(name)) {
        return state;
      }
    }
    return null;
  }

  public int number() {
    return number;
  }

  /** The frame in which its stacks end. {@link #RUNNING} has none. */
  public String frame() {
    return frame;
  }

  /** Such as {@code lock}. */
  public String reason() {
    return this == RUNNING ? "" : frame.substring(frame.indexOf(' ') + 1, frame.length() - 1);
  }

  public boolean isOnCpu() {
    return this == RUNNING || this == RUNNING_UNSAMPLED;
  }
}
