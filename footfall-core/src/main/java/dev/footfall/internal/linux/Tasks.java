package dev.footfall.internal.linux;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The threads and children of running processes. One that has gone has none. */
public final class Tasks {
  private static final long FORKED_WITHOUT_EXEC = 0x40;

  /** It takes CONFIG_PROC_CHILDREN. */
  private static final boolean LISTS_CHILDREN = new File("/proc/thread-self/children").exists();

  /** The kernel fixes the number of its first PID namespace. */
  private static final String FIRST_NAMESPACE = "pid:[4026531836]";

  private Tasks() {}

  /** All that this PID namespace has, kernel threads included. */
  public static List<Integer> processes() {
    return numbersIn("/proc");
  }

  /** Whether this process is in the machine's own PID namespace. */
  public static boolean seesAllProcesses() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
          .toString()
          .equals(FIRST_NAMESPACE);
    } catch (IOException _) {
      return true; // a kernel without namespaces
    }
  }

  /** The process of a thread. Fails if there is no such thread. */
  public static int processOf(int tid) {
    String pid = KernelFiles.field("/proc/" + tid + "/status", "Tgid");
    if (pid == null || hasEnded(Integer.parseInt(pid))) {
      throw new ProcessGoneException(tid);
    }
    return Integer.parseInt(pid);
  }

  /** Whether no thread is left, although the parent may not have collected the exit status. */
  public static boolean hasEnded(int pid) {
    String state = KernelFiles.field("/proc/" + pid + "/status", "State");
    // The main thread is a zombie for a moment too when another one's exec takes its place.
    return state == null || (state.startsWith("Z") && threads(pid).size() <= 1 && !livesOn(pid));
  }

  private static boolean livesOn(int pid) {
    String state = KernelFiles.field("/proc/" + pid + "/status", "State");
    return state != null && !state.startsWith("Z") && !state.startsWith("X");
  }

  /**
   * The id under which {@code /proc} shows a process's memory, files and namespaces. It is the
   * process's own until the main thread exits, which leaves those entries empty.
   */
  public static int livingThread(int pid) {
    if (isZombie(pid)) {
      for (int tid : threads(pid)) {
        if (!isZombie(tid)) {
          return tid;
        }
      }
    }
    return pid;
  }

  private static boolean isZombie(int tid) {
    return String.valueOf(KernelFiles.field("/proc/" + tid + "/status", "State")).startsWith("Z");
  }

  /** What a thread calls itself, which differs in a container. Its id here if that is not told. */
  public static int idInOwnNamespace(int tid) {
    String ids = KernelFiles.field("/proc/" + tid + "/status", "NSpid");
    return ids == null ? tid : Integer.parseInt(ids.substring(ids.lastIndexOf('\t') + 1));
  }

  /** As {@link #threads}, without a main thread that has exited, on which nothing can be opened. */
  public static List<Integer> livingThreads(int pid) {
    List<Integer> threads = threads(pid);
    if (isZombie(pid)) {
      threads.removeIf(tid -> tid == pid);
    }
    return threads;
  }

  /** Shows each living thread once. A pass finds those that began during the one before. */
  public static void forEachThread(int pid, int mostPasses, IntConsumer action) {
    Set<Integer> seen = new HashSet<>();
    boolean found = true;
    for (int pass = 0; found && pass < mostPasses; pass++) {
      List<Integer> threads = livingThreads(pid);
      threads.removeAll(seen);
      found = seen.addAll(threads);
      threads.forEach(action::accept);
    }
  }

  /** In ascending order. */
  public static List<Integer> threads(int pid) {
    return numbersIn("/proc/" + pid + "/task");
  }

  /** A process and all its descendants, parents first. */
  public static List<Integer> family(int pid) {
    return families(List.of(pid));
  }

  /** As {@link #family}, of several processes. None is listed twice. */
  public static List<Integer> families(Collection<Integer> roots) {
    return families(roots, LISTS_CHILDREN ? Tasks::listedChildren : childrenFromParents());
  }

  static List<Integer> families(Collection<Integer> roots, IntFunction<List<Integer>> children) {
    Set<Integer> seen = new LinkedHashSet<>(roots);
    List<Integer> all = new ArrayList<>(seen);
    for (int i = 0; i < all.size(); i++) {
      for (int child : children.apply(all.get(i))) {
        if (seen.add(child)) {
          all.add(child);
        }
      }
    }
    return all;
  }

  private static List<Integer> listedChildren(int pid) {
    List<Integer> children = new ArrayList<>();
    for (int tid : threads(pid)) {
      String list = KernelFiles.text("/proc/" + pid + "/task/" + tid + "/children");
      for (String child : list == null || list.isEmpty() ? new String[0] : list.split(" ", -1)) {
        children.add(Integer.valueOf(child));
      }
    }
    return children;
  }

  /** Asks every process for its parent. */
  static IntFunction<List<Integer>> childrenFromParents() {
    Map<Integer, List<Integer>> byParent = new HashMap<>();
    for (int pid : processes()) {
      TaskStat stat = TaskStat.of(pid);
      if (stat != null) {
        byParent.computeIfAbsent((int) stat.get(TaskStat.PARENT), _ -> new ArrayList<>()).add(pid);
      }
    }
    return parent -> byParent.getOrDefault(parent, List.of());
  }

  /** Whether a process still runs the program of its parent. */
  public static boolean isForkedWithoutExec(int pid) {
    TaskStat stat = TaskStat.of(pid);
    return stat != null && (stat.get(TaskStat.FLAGS) & FORKED_WITHOUT_EXEC) != 0;
  }

  /**
   * When a process began, in ticks since boot. With its id, that tells it from any other. -1 if
   * gone.
   */
  public static long startTime(int pid) {
    TaskStat stat = TaskStat.of(pid);
    return stat == null ? -1 : stat.get(TaskStat.START_TIME);
  }

  public static @Nullable String name(int pid, int tid) {
    return KernelFiles.text("/proc/" + pid + "/task/" + tid + "/comm");
  }

  static List<Integer> numbersIn(String directory) {
    String[] names = new File(directory).list();
    List<Integer> numbers = new ArrayList<>();
    for (String name : names == null ? new String[0] : names) {
      if (Character.isDigit(name.charAt(0))) {
        numbers.add(Integer.valueOf(name));
      }
    }
    Collections.sort(numbers);
    return numbers;
  }
}
