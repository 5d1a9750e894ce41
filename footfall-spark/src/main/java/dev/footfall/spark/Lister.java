package dev.footfall.spark;

import dev.footfall.spark.Entry.Kind;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One task's part of the listing. It finds what {@code footfall merge} would find. */
final class Lister {
  /** The names under which a recording's JIT code is looked for beside it. */
  private static final Pattern COMPANION =
      Pattern.compile("jit-\\d+(-.*)?\\.dump|\\d+\\.dump|perf-\\d+\\.map");

  private final Work work;
  private final @Nullable Path output;
  private final Map<Path, List<String>> companionsByDirectory = new HashMap<>();

  /**
   * @param output refused if the user names it, and passed over in a directory
   */
  Lister(Work work, @Nullable Path output) {
    this.work = work;
    this.output = output;
  }

  /** What the user's names and globs stand for. */
  Iterator<Entry> matchesOf(Iterator<Path> given) throws IOException {
    List<Entry> entries = new ArrayList<>();
    while (given.hasNext()) {
      Path pattern = given.next();
      try {
        for (FileStatus match : matchesOf(pattern)) {
          if (isOutput(match)) {
            refuse(match.getPath(), "is an input, and the output would replace it");
          }
          entries.add(Entry.of(match, companionsOf(match.getPath())));
        }
      } catch (IOException e) {
        work.skip(Locations.faultOfInput(pattern, e));
      }
    }
    return entries.iterator();
  }

  /** A directory's files and directories, or else the one recording that it is. */
  List<Entry> contentOf(Entry folder) throws IOException {
    try {
      if (isOwnAncestor(folder.path())) {
        return List.of();
      }
      FileSystem fileSystem = work.fileSystemOf(folder.path());
      List<FileStatus> children = List.of(fileSystem.listStatus(folder.path()));
      if (RecordingDirectories.isOne(children, fileSystem)) {
        long bytes = children.stream().mapToLong(FileStatus::getLen).sum();
        return List.of(
            new Entry(folder.path(), Kind.RECORDING_DIRECTORY, bytes, folder.companions()));
      }
      List<String> companions = companionsAmong(children);
      return children.stream()
          .filter(child -> !isHidden(child) && !isOutput(child))
          .map(child -> Entry.of(child, companions))
          .toList();
    } catch (IOException e) {
      work.skip(Locations.faultOfInput(folder.path(), e));
      return List.of();
    }
  }

  private List<FileStatus> matchesOf(Path pattern) throws IOException {
    FileSystem fileSystem = work.fileSystemOf(pattern);
    try {
      // First as it stands, since a file's name may have brackets.
      return List.of(fileSystem.getFileStatus(pattern));
    } catch (FileNotFoundException _) {
      FileStatus[] found = fileSystem.globStatus(pattern);
      List<FileStatus> matches =
          found == null ? List.of() : List.of(found).stream().filter(m -> !isHidden(m)).toList();
      if (matches.isEmpty()) {
        refuse(pattern, found == null ? "no such file or directory" : "matches no file");
      }
      return matches;
    }
  }

  private List<String> companionsOf(Path input) throws IOException {
    Path directory = input.getParent();
    if (directory == null || Locations.local(input).isPresent()) {
      return List.of();
    }
    List<String> names = companionsByDirectory.get(directory);
    if (names == null) {
      try {
        names = companionsAmong(List.of(work.fileSystemOf(input).listStatus(directory)));
      } catch (IOException e) {
        // A file may be readable in a directory that is not.
        work.warn(Locations.faultOfInput(directory, e) + ", so no JIT dump is found there");
        names = List.of();
      }
      companionsByDirectory.put(directory, names);
    }
    return names;
  }

  private static List<String> companionsAmong(List<FileStatus> children) {
    return children.stream()
        .filter(child -> child.isFile() && Locations.local(child.getPath()).isEmpty())
        .map(child -> child.getPath().getName())
        .filter(COMPANION.asMatchPredicate())
        .toList();
  }

  /** Unfinished outputs, and Hadoop's checksums and markers. */
  private static boolean isHidden(FileStatus file) {
    String name = file.getPath().getName();
    return name.startsWith(".") || name.startsWith("_");
  }

  private boolean isOutput(FileStatus file) {
    return output != null && Locations.isSameFile(file.getPath(), output);
  }

  /** Links can lead in a circle. */
  private static boolean isOwnAncestor(Path directory) {
    if (Locations.local(directory).filter(Files::isSymbolicLink).isEmpty()) {
      return false;
    }
    for (Path above = directory.getParent(); above != null; above = above.getParent()) {
      if (Locations.isSameFile(above, directory)) {
        return true;
      }
    }
    return false;
  }

  private void refuse(Path input, String reason) {
    work.remarks().refusals().add(Locations.name(input) + ": " + reason);
  }
}
