package dev.footfall.internal.symbols.live;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.linux.FileState;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.symbols.BuildIds;
import dev.footfall.internal.symbols.RecordedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens the files that running processes have mapped. It tries each way and checks what it finds.
 */
public final class LiveFiles {
  /** A server's descriptors are mostly sockets, and a loader's are among the first. */
  private static final int MOST_DESCRIPTORS = 4096;

  private LiveFiles() {}

  /**
   * The binary of a mapping or, if that cannot be opened, its {@link LoadedImage}, whose name ends
   * in {@link RecordedFile#DELETED}. A file's name is a path by which to look for its debug file,
   * which may be in a container. Null if there is neither; fails if the file is no ELF file.
   */
  public static @Nullable ElfFile binaryOf(LiveMapping mapping) {
    String path = mapping.path();
    try (PinnedFile file = open(mapping, List.of())) {
      if (file != null) {
        return ElfFile.parse(
            file.content(file.isAt(path) ? path : inRoot(mapping.tid(), path).toString()));
      }
    }
    byte[] image = LoadedImage.of(mapping);
    return image == null ? null : ElfFile.parse(Bytes.of(path + RecordedFile.DELETED, image));
  }

  /** Null if it has none, or is no sound ELF file. */
  public static @Nullable String buildIdOf(PinnedFile file) {
    try {
      return file.<@Nullable String>read(content -> ElfFile.parse(content).buildId());
    } catch (FootfallException _) {
      return null;
    }
  }

  /**
   * Opens the very file of a mapping, or one with its build id. Null if it cannot be reached.
   *
   * @param relatives processes that may see the same files, for when this one has gone
   */
  public static @Nullable PinnedFile open(LiveMapping mapping, List<Integer> relatives) {
    List<Path> paths = new ArrayList<>();
    paths.add(inRoot(mapping.tid(), mapping.path()));
    paths.add(ForeignPaths.nearest(mapping.path()));
    PinnedFile file = first(List.of(range(mapping.tid(), mapping)), mapping, true);
    file = file != null ? file : first(paths, mapping, false);
    file = file != null ? file : first(List.of(proc(mapping.tid(), "exe")), mapping, true);
    file = file != null ? file : findAsMappedNow(mapping);
    paths.clear();
    relatives.forEach(relative -> paths.add(inRoot(relative, mapping.path())));
    return file != null ? file : first(paths, mapping, false);
  }

  /**
   * The maps give the file's name after a rename, its whole path outside a chroot, and its inode as
   * overlayfs numbers it. While it is mapped, no other file can have taken that inode.
   */
  private static @Nullable PinnedFile findAsMappedNow(LiveMapping mapping) {
    int task = Tasks.livingThread(mapping.pid());
    ProcessMaps.Region region = regionOf(task, mapping);
    if (region == null) {
      return null;
    }
    LiveMapping now = mapping.at(region);
    List<Path> places =
        List.of(
            range(task, now),
            inRoot(task, now.path()),
            ForeignPaths.nearest(now.path()),
            proc(task, "exe"));
    PinnedFile file = first(places, now, true);
    return file != null ? file : first(descriptorsOf(task, now.path()), now, true);
  }

  /** Null if the process is gone, or has put another file at that address. */
  private static ProcessMaps.@Nullable Region regionOf(int task, LiveMapping mapping) {
    try {
      ProcessMaps.Region region = ProcessMaps.read(task).find(mapping.start());
      return region != null && isOf(region, mapping) ? region : null;
    } catch (FootfallException _) {
      return null;
    }
  }

  static boolean isOf(ProcessMaps.Region region, LiveMapping mapping) {
    if (!region.isFile()) {
      return false;
    }
    // On overlayfs an older kernel's record has another inode, but then the file is still there.
    return mapping.buildId() != null
        || region.inode() == mapping.inode()
        || (region.path().endsWith(mapping.path()) && (mapping.inode() == 0 || !region.deleted()));
  }

  private static List<Path> descriptorsOf(int task, String path) {
    List<Path> found = new ArrayList<>();
    String[] numbers = proc(task, "fd").toFile().list();
    for (int i = 0; numbers != null && i < Math.min(numbers.length, MOST_DESCRIPTORS); i++) {
      Path link = proc(task, "fd").resolve(numbers[i]);
      try {
        if (Files.readSymbolicLink(link).toString().startsWith(path)) {
          found.add(link);
        }
      } catch (IOException _) {
        // It has been closed meanwhile.
      }
    }
    return found;
  }

  /**
   * @param held whether the process is known to hold the inode. If not, a new file may have it.
   */
  private static @Nullable PinnedFile first(List<Path> places, LiveMapping mapping, boolean held) {
    for (Path place : places) {
      PinnedFile file = PinnedFile.at(place);
      if (file != null && isIt(file, mapping, held)) {
        return file;
      } else if (file != null) {
        file.close();
      }
    }
    return null;
  }

  private static boolean isIt(PinnedFile file, LiveMapping mapping, boolean held) {
    if (mapping.buildId() != null) {
      return BuildIds.matches(mapping.buildId(), buildIdOf(file));
    }
    FileState state = file.state();
    return state.inode() == mapping.inode()
        && !mapping.isFollowedBy(held ? state.modified() : state.changed());
  }

  /** Only root may follow it. */
  private static Path range(int task, LiveMapping mapping) {
    String range =
        String.join("-", Long.toHexString(mapping.start()), Long.toHexString(mapping.end()));
    return proc(task, "map_files").resolve(range);
  }

  static Path inRoot(int task, String path) {
    return ForeignPaths.nearest(proc(task, "root").toString().concat(path));
  }

  static Path proc(int task, String name) {
    return Path.of("/proc", Integer.toString(task), name);
  }
}
