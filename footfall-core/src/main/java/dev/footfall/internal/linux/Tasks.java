package dev.footfall.internal.linux;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The threads and children of running processes. One that has gone has none. */
public final class Tasks {
  private static final int START_TIME_AFTER_NAME = 20;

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
    return state == null || (state.startsWith("Z") && threads(pid).size() <= 1);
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

  /** In ascending order. */
  public static List<Integer> threads(int pid) {
    return numbersIn("/proc/" + pid + "/task");
  }

  /** The processes that one thread has started. Null if the kernel does not list them. */
  public static @Nullable List<Integer> children(int pid, int tid) {
    String list = KernelFiles.text("/proc/" + pid + "/task/" + tid + "/children");
    if (list == null) {
      return null;
    }
    List<Integer> children = new ArrayList<>();
    for (String child : list.isEmpty() ? new String[0] : list.split(" ", -1)) {
      children.add(Integer.valueOf(child));
    }
    return children;
  }

  /** A process and all its descendants, parents first. */
  public static List<Integer> family(int pid) {
    List<Integer> family = new ArrayList<>(List.of(pid));
    for (int i = 0; i < family.size(); i++) {
      for (int tid : threads(family.get(i))) {
        List<Integer> children = children(family.get(i), tid);
        family.addAll(children == null ? List.of() : children);
      }
    }
    return family;
  }

  /**
   * When a process began, in ticks since boot. With its id, that tells it from any other. -1 if
   * gone.
   */
  public static long startTime(int pid) {
    String stat = KernelFiles.text("/proc/" + pid + "/stat");
    return stat == null || stat.isEmpty()
        ? -1
        : Long.parseLong(
            stat.substring(stat.lastIndexOf(')')).split(" ", -1)[START_TIME_AFTER_NAME]);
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
