package dev.footfall.internal.analysis.jit;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.symbols.SearchPath;
import dev.footfall.internal.symbols.SymbolPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** Lists the files that may be a process's dumps, best first. */
final class DumpPlaces {
  private static final String TMP = "/tmp";
  private static final List<String> OPROFILE_DIRECTORIES =
      List.of("/tmp/.oprofile/jitdump", "/var/lib/oprofile/jitdump");

  /** How long before the start or after the end of a recording its stray files may have changed. */
  private static final long STRAY_MARGIN_MILLIS = TimeUnit.MINUTES.toMillis(1);

  private final SearchPath searchPath;
  private final DumpDirectories directories;
  private final Path recording;
  private final Path beside;

  DumpPlaces(String recordingName, SymbolPaths paths, DumpDirectories directories) {
    this.directories = directories;
    searchPath = new SearchPath(paths);
    recording = ForeignPaths.nearest(recordingName);
    beside = recording.resolveSibling("");
  }

  /** The files that may be what the process knew as {@code path}. */
  List<Path> of(int pid, String path) {
    Set<Path> places = new LinkedHashSet<>();
    if (isInOtherMountNamespace(pid)) {
      places.add(ForeignPaths.nearest("/proc/" + Tasks.livingThread(pid) + "/root/" + path));
    }
    places.addAll(searchPath.byPath(path));
    places.add(beside.resolve(ForeignPaths.nearest(Text.baseName(path))));
    return places.stream().filter(Files::isRegularFile).toList();
  }

  /** The files that may be the process's in this format, if no marker says where that is. */
  List<Path> usual(JitProcess process, JitFormat format) {
    List<Path> places = new ArrayList<>();
    for (int id : idsOf(process)) {
      for (String directory :
          format == JitFormat.OPROFILE_DUMP ? OPROFILE_DIRECTORIES : List.of(TMP)) {
        places.addAll(of(process.pid, directory + "/" + format.fileName(id)));
      }
    }
    return places;
  }

  /**
   * Files that are named like dumps, for a process whose id in its own namespace is not known: all
   * beside the recording, and those in {@code /tmp} that changed while it was made.
   */
  Set<Path> strays(long recordedNanos) {
    Set<Path> files = new TreeSet<>(directories.dumpsIn(beside));
    long end = recording.toFile().lastModified();
    long start = end - TimeUnit.NANOSECONDS.toMillis(recordedNanos);
    for (Path file : directories.dumpsIn(Path.of(TMP))) {
      long changed = file.toFile().lastModified();
      if (changed >= start - STRAY_MARGIN_MILLIS && changed <= end + STRAY_MARGIN_MILLIS) {
        files.add(file);
      }
    }
    return files;
  }

  /** Its id as it saw it, which names its files, and as it was recorded. */
  private static Set<Integer> idsOf(JitProcess process) {
    Set<Integer> ids = new LinkedHashSet<>();
    for (JitProcess.Marker marker : process.markers) {
      ids.add(DumpNames.pidInAnyName(Text.baseName(marker.path())));
    }
    if (ids.isEmpty() && !process.leaderExited) {
      ids.add(Tasks.idInOwnNamespace(process.pid));
    }
    ids.add(process.pid);
    return ids;
  }

  private static boolean isInOtherMountNamespace(int pid) {
    try {
      return !Files.readSymbolicLink(Path.of("/proc/" + Tasks.livingThread(pid) + "/ns/mnt"))
          .equals(Files.readSymbolicLink(Path.of("/proc/self/ns/mnt")));
    } catch (IOException _) {
      return false; // it has gone, or is another user's
    }
  }
}
