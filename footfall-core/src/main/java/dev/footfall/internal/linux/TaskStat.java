package dev.footfall.internal.linux;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The line in a process's or a thread's file {@code stat}. */
final class TaskStat {
  // The fields, as proc(5) numbers them. Each user time is followed by its system time.
  static final int PARENT = 4;
  static final int FLAGS = 9;
  static final int USER_TICKS = 14;
  static final int CHILDREN_USER_TICKS = 16;
  static final int START_TIME = 22;

  private static final int FIRST_AFTER_NAME = 3;

  private final List<String> afterName;

  private TaskStat(String line) {
    afterName = List.of(line.substring(line.lastIndexOf(')') + 2).split(" ", -1));
  }

  /** Null if the process is gone. */
  static @Nullable TaskStat of(int pid) {
    return read("/proc/" + pid + "/stat");
  }

  static @Nullable TaskStat ofThread(int pid, int tid) {
    return read("/proc/" + pid + "/task/" + tid + "/stat");
  }

  long get(int field) {
    return Long.parseLong(afterName.get(field - FIRST_AFTER_NAME));
  }

  private static @Nullable TaskStat read(String file) {
    String line = KernelFiles.text(file);
    return line == null || line.isEmpty() ? null : new TaskStat(line);
  }
}
