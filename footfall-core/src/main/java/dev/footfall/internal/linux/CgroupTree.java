package dev.footfall.internal.linux;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ForeignPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hierarchy of cgroups that perf events go by: that of version 1 if the controller {@code
 * perf_event} is mounted, and otherwise the unified one.
 *
 * @param rootPath the path of the cgroup that is seen at {@code mountPoint}
 */
public record CgroupTree(Path mountPoint, String rootPath, boolean isUnified) {
  private static final String CONTROLLER = "perf_event";
  private static final int ROOT_FIELD = 3;
  private static final int MOUNT_POINT_FIELD = 4;

  /** Null if none is mounted. */
  public static @Nullable CgroupTree find() {
    return among(String.valueOf(KernelFiles.text("/proc/self/mountinfo")));
  }

  /** A line is {@code ID PARENT DEVICE ROOT MOUNT_POINT OPTIONS... - TYPE SOURCE OPTIONS}. */
  static @Nullable CgroupTree among(String mounts) {
    CgroupTree unified = null;
    for (String line : mounts.split("\n", -1)) {
      List<String> fields = List.of(line.split(" ", -1));
      if (line.contains(" - cgroup ") && hasController(fields.getLast())) {
        return mountedAs(fields, false);
      } else if (line.contains(" - cgroup2 ") && unified == null) {
        unified = mountedAs(fields, true);
      }
    }
    return unified;
  }

  private static CgroupTree mountedAs(List<String> fields, boolean isUnified) {
    return new CgroupTree(
        ForeignPaths.nearest(fields.get(MOUNT_POINT_FIELD).translateEscapes()),
        fields.get(ROOT_FIELD).translateEscapes(),
        isUnified);
  }

  private static boolean hasController(String list) {
    return List.of(list.split(",", -1)).contains(CONTROLLER);
  }

  /** Takes a cgroup's directory, or its path with or without the first slash. */
  public Path directoryOf(String name) {
    Path given = ForeignPaths.nearest("/" + name).normalize();
    Path root = given.startsWith(mountPoint) ? mountPoint : ForeignPaths.nearest(rootPath);
    Path directory =
        mountPoint
            .resolve((given.startsWith(root) ? root : Path.of("/")).relativize(given))
            .normalize();
    if (name.isEmpty() || !Files.isDirectory(directory)) {
      throw new FootfallException(
          ("cgroup '" + name + "': there is none of that name in " + mountPoint)
              + "; /proc/PID/cgroup has the name of a process's own");
    }
    return directory;
  }

  public String pathOf(Path directory) {
    return ForeignPaths.nearest(rootPath).resolve(mountPoint.relativize(directory)).toString();
  }

  /** The path of a thread's cgroup, or null if it has ended. */
  public @Nullable String pathOfThread(int tid) {
    for (String line :
        String.valueOf(KernelFiles.text("/proc/" + tid + "/cgroup")).split("\n", -1)) {
      String[] fields = line.split(":", 3);
      if (fields.length == 3 && (isUnified ? fields[1].isEmpty() : hasController(fields[1]))) {
        return fields[2];
      }
    }
    return null;
  }

  /** The id that samples have for a cgroup, or 0 if it is gone. */
  public static long idOf(Path directory) {
    try {
      return (Long) Files.getAttribute(directory, "unix:ino");
    } catch (IOException _) {
      return 0;
    }
  }

  /** A cgroup and all below it. They may come and go meanwhile. */
  public static List<Path> subtree(Path top) {
    List<Path> all = new ArrayList<>(List.of(top));
    for (int i = 0; i < all.size(); i++) {
      File[] children = all.get(i).toFile().listFiles(File::isDirectory);
      for (File child : children == null ? new File[0] : children) {
        all.add(child.toPath());
      }
    }
    return all;
  }

  /** The processes of one cgroup. Those outside our PID namespace are 0. */
  public static List<Integer> processesIn(Path directory) {
    String list = KernelFiles.text(directory + "/cgroup.procs");
    return list == null ? List.of() : list.lines().map(Integer::valueOf).toList();
  }
}
