package dev.footfall.internal.linux;

/**
 * Shares out this process's descriptors. Perf events take one for each thread and CPU, but never
 * the last ones: a recorder that cannot open files loses names, and cannot tell that it has.
 */
public final class OpenFiles {
  private static final int MOST_SPARE = 1024;
  private static final int SPARE_PARTS = 4;

  /** A few caches of open files must fit in what is spare. */
  private static final int CACHE_PARTS = 16;

  private static final long USUAL_NR_OPEN = 1 << 20;

  private OpenFiles() {}

  /** Whether events may have so many descriptors. It raises the limit for them if it may. */
  public static boolean hasRoomFor(long count) {
    if (count < roomForEvents()) {
      return true;
    }
    ResourceLimit.OPEN_FILES.lift();
    return count < roomForEvents();
  }

  /** How many files a cache may hold open that would like to have {@code wanted}. */
  public static int forCache(int wanted) {
    return Math.clamp(ResourceLimit.OPEN_FILES.own() / CACHE_PARTS, 1, wanted);
  }

  /** What a user can do if they have run out. */
  static String cure() {
    long limit = ResourceLimit.OPEN_FILES.own();
    long most = mostForAnyProcess();
    long enough = limit < most ? most : 4 * most;
    return ("each thread or cgroup needs some on each CPU, and the limit is " + limit)
        + "; raise this shell's with `"
        + (limit < most ? "" : "sudo sysctl fs.nr_open=" + enough + " && ")
        + ("sudo prlimit --pid $$ --nofile=" + enough + "`")
        + (", or start a container with `--ulimit nofile=" + enough + "`");
  }

  static long mostForAnyProcess() {
    return KernelFiles.setting("../fs/nr_open", USUAL_NR_OPEN);
  }

  private static long roomForEvents() {
    long limit = ResourceLimit.OPEN_FILES.own();
    return limit - Math.min(MOST_SPARE, limit / SPARE_PARTS);
  }
}
