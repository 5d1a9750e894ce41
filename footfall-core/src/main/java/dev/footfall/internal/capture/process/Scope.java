package dev.footfall.internal.capture.process;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.CgroupTree;
import dev.footfall.internal.linux.Tasks;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The machine or some of its cgroups, of which everything that runs is recorded. The {@link Target}
 * of such a recording only says when it ends.
 *
 * @param tree null if no cgroups are mounted
 * @param cgroups their directories, of which none lies in another; empty for the whole machine
 * @param ownsProcess whether this process does nothing but record, so that its code is of no
 *     interest
 */
public record Scope(@Nullable CgroupTree tree, List<Path> cgroups, boolean ownsProcess) {
  private static final String NAMESPACE_CURE =
      "; run footfall on the host, or in a container that has `--pid=host` (in a pod, `hostPID: true`)";

  public static Scope ofMachine(boolean ownsProcess) {
    ProcessIds.requireOwnProc();
    // The kernel would give all processes outside the namespace one id.
    if (!Tasks.seesAllProcesses()) {
      throw new FootfallException(
          "the machine's processes cannot be seen from this PID namespace" + NAMESPACE_CURE);
    }
    return new Scope(CgroupTree.find(), List.of(), ownsProcess);
  }

  /** See {@link CgroupTree#directoryOf} for the names. */
  public static Scope ofCgroups(List<String> names, boolean ownsProcess) {
    ProcessIds.requireOwnProc();
    CgroupTree tree = CgroupTree.find();
    if (tree == null) {
      throw new FootfallException(
          "no cgroups are mounted; mount them with `sudo mount -t cgroup2 none /sys/fs/cgroup`");
    }
    List<Path> all = names.stream().map(tree::directoryOf).distinct().toList();
    Scope scope =
        new Scope(tree, all.stream().filter(one -> !isBelowAny(one, all)).toList(), ownsProcess);
    if (scope.processes().contains(0)) {
      throw new FootfallException(
          "some processes of the cgroup cannot be seen from this PID namespace" + NAMESPACE_CURE);
    }
    return scope;
  }

  private static boolean isBelowAny(Path cgroup, List<Path> others) {
    return others.stream().anyMatch(other -> !cgroup.equals(other) && cgroup.startsWith(other));
  }

  public boolean isMachine() {
    return cgroups.isEmpty();
  }

  /** Those that are in it now. */
  public Set<Integer> processes() {
    Set<Integer> pids = new TreeSet<>(isMachine() ? Tasks.processes() : List.of());
    for (Path top : cgroups) {
      CgroupTree.subtree(top).forEach(cgroup -> pids.addAll(CgroupTree.processesIn(cgroup)));
    }
    return pids;
  }
}
