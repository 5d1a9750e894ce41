package dev.footfall.internal.linux;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** CPU time that the kernel has charged, in nanoseconds but to the nearest tick. */
public record CpuTime(long user, long system) {
  public static final CpuTime NONE = new CpuTime(0, 0);

  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** One thread's; null if it has gone. */
  public static @Nullable CpuTime ofThread(int pid, int tid) {
    return in(TaskStat.ofThread(pid, tid), TaskStat.USER_TICKS);
  }

  /** Of processes and their descendants, living or waited for; null if one has gone. */
  public static @Nullable CpuTime ofFamilies(List<Integer> roots) {
    CpuTime sum = NONE;
    for (int root : roots) {
      CpuTime part = ofFamily(root);
      if (part == null) {
        return null;
      }
      sum = sum.plus(part);
    }
    return sum;
  }

  private CpuTime plus(CpuTime other) {
    return new CpuTime(user + other.user, system + other.system);
  }

  private static @Nullable CpuTime ofFamily(int root) {
    CpuTime sum = null;
    for (int pid : Tasks.family(root)) {
      CpuTime part = in(TaskStat.of(pid), TaskStat.USER_TICKS, TaskStat.CHILDREN_USER_TICKS);
      if (part != null) {
        sum = sum == null ? part : sum.plus(part);
      }
    }
    return sum;
  }

  private static @Nullable CpuTime in(@Nullable TaskStat stat, int... userFields) {
    if (stat == null) {
      return null;
    }
    long user = 0;
    long system = 0;
    for (int field : userFields) {
      user += TICK_NANOS * stat.get(field);
      system += TICK_NANOS * stat.get(field + 1);
    }
    return new CpuTime(user, system);
  }
}
