package dev.footfall.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Threads of one pool have names that differ only in their numbers. */
public final class ThreadPools {
  /** The kernel keeps this many bytes of a thread's name. */
  public static final int KERNEL_NAME_SIZE = 15;

  /** The digits in {@code C2 Compiler} and in {@code log4j} are parts of words. */
  private static final Pattern NUMBER =
      Pattern.compile("(?<![0-9])(?!(?<=\\b[A-Z])[0-9] |(?<=[a-z])[0-9]+[a-z])[0-9]+");

  private ThreadPools() {}

  /** {@code pool-*-thread-*} for {@code pool-1-thread-7}. */
  public static String of(String threadName) {
    return NUMBER.matcher(threadName).replaceAll("*");
  }

  /** Whether a name that the kernel gave may be only the start of the real one. */
  public static boolean mayBeCut(String threadName) {
    return threadName.getBytes(UTF_8).length == KERNEL_NAME_SIZE;
  }

  /**
   * The same threads, each with its {@link ThreadLabel#pool}. A name keeps its numbers unless
   * another differs from it only in those.
   *
   * @param asOne whether the threads of a pool are also filed under its name
   */
  public static List<ThreadLabel> group(List<ThreadLabel> threads, boolean asOne) {
    Map<String, String> pools = poolsByName(threads);
    List<ThreadLabel> grouped = new ArrayList<>();
    for (ThreadLabel thread : threads) {
      String pool = thread.pool();
      if (pool == null || pool.equals(thread.name())) {
        pool = pools.getOrDefault(thread.name(), thread.name());
      }
      String command = asOne ? pool : thread.name();
      String name = thread.tid() < 0 ? command : thread.name();
      grouped.add(
          new ThreadLabel(thread.pid(), thread.tid(), command, name, pool, thread.cgroup()));
    }
    return grouped;
  }

  private static Map<String, String> poolsByName(List<ThreadLabel> threads) {
    Set<String> names = new HashSet<>();
    Set<String> programs = new HashSet<>();
    for (ThreadLabel thread : threads) {
      (thread.knownPool() == null ? names : programs).add(thread.name());
    }
    // Threads that never take a name have their program's. One with no name at all is ":TID".
    names.removeAll(programs);
    names.removeIf(name -> name.startsWith(":"));
    Map<String, String> pools = new HashMap<>();
    if (names.size() < 2) {
      return pools;
    }
    NavigableMap<String, List<String>> members = new TreeMap<>();
    for (String name : names) {
      members.computeIfAbsent(of(name), _ -> new ArrayList<>()).add(name);
    }
    for (String pool : List.copyOf(members.keySet())) {
      joinToWholeNames(pool, members);
    }
    members.forEach(
        (pool, all) -> all.forEach(name -> pools.put(name, all.size() > 1 ? pool : name)));
    return pools;
  }

  /** {@code pool-12-thread-} has lost its number, and belongs to the one pool that starts so. */
  private static void joinToWholeNames(String pool, NavigableMap<String, List<String>> members) {
    List<String> cut = members.getOrDefault(pool, List.of());
    var longer = members.subMap(pool, false, pool + Character.MAX_VALUE, false);
    if (longer.size() == 1
        && longer.firstKey().contains("*")
        && cut.stream().allMatch(ThreadPools::mayBeCut)
        && !hasItsNumber(pool, longer.firstEntry().getValue())) {
      longer.firstEntry().getValue().addAll(cut);
      members.remove(pool);
    }
  }

  /** Beside names that are whole, so is {@code qtp812586739-28}, though it has a cut one's size. */
  private static boolean hasItsNumber(String pool, List<String> longer) {
    return pool.endsWith("*")
        && longer.stream().anyMatch(name -> name.getBytes(UTF_8).length > KERNEL_NAME_SIZE);
  }
}
