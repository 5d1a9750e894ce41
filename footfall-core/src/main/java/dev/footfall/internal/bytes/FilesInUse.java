package dev.footfall.internal.bytes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The files that one job reads or runs, which its output must not replace. Thread-safe. */
public final class FilesInUse {
  static final Path STANDARD_INPUT = Path.of("/dev/stdin");

  /** Inherited, since binaries and sources are opened on demand by a job's worker threads. */
  private static final ThreadLocal<@Nullable FilesInUse> OF_JOB = new InheritableThreadLocal<>();

  /** What may stand around a file's name in an option, a search path or a shell's command. */
  private static final String SEPARATORS = "[\\s=:,;@<>|&()'\"]+";

  private final Set<Path> files = ConcurrentHashMap.newKeySet();
  private final Set<String> words = ConcurrentHashMap.newKeySet();

  /** How each file stood when it was mapped. */
  private final Map<Path, BasicFileAttributes> mapped = new ConcurrentHashMap<>();

  /** Runs a job under {@link ChangedFiles#guard}, and adds every file that it maps. */
  public <R> R collectDuring(Supplier<R> job) {
    FilesInUse outer = OF_JOB.get();
    OF_JOB.set(this);
    try {
      return ChangedFiles.guard(job);
    } finally {
      OF_JOB.set(outer);
      if (outer != null && !outer.equals(this)) {
        outer.addAll(this);
      }
    }
  }

  static void noteOpened(Path file) {
    FilesInUse job = OF_JOB.get();
    if (job != null) {
      job.add(file);
    }
  }

  static void noteMapped(Path file, BasicFileAttributes attributes) {
    FilesInUse job = OF_JOB.get();
    if (job != null) {
      job.add(file).mapped.put(file, attributes);
    }
  }

  /** A file that was changed in place since it was mapped. One that has grown is still sound. */
  static @Nullable Path changedInThisJob() {
    FilesInUse job = OF_JOB.get();
    return job == null
        ? null
        : job.mapped.entrySet().stream()
            .filter(each -> hasChanged(each.getKey(), each.getValue()))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(null);
  }

  private static boolean hasChanged(Path file, BasicFileAttributes before) {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      boolean isWritten = !now.lastModifiedTime().equals(before.lastModifiedTime());
      return Objects.equals(now.fileKey(), before.fileKey())
          && (now.size() < before.size() || (now.size() == before.size() && isWritten));
    } catch (IOException deleted) {
      return false;
    }
  }

  public FilesInUse add(Path file) {
    files.add(file);
    return this;
  }

  public void addAll(FilesInUse other) {
    files.addAll(other.files);
    mapped.putAll(other.mapped);
  }

  /** Adds what a command that we start is given: the files in its words, and our standard input. */
  public FilesInUse addCommand(List<String> command) {
    words.addAll(command);
    return command.isEmpty() ? this : add(STANDARD_INPUT);
  }

  /** Whether the file is one of them, through whatever links. One that was added need not exist. */
  public boolean contains(Path file) {
    for (Path used : files) {
      if (isSameFile(used, file)) {
        return true;
      }
    }
    if (!Files.exists(file)) {
      return false;
    }
    for (String word : words) {
      if (names(word, file)) {
        return true;
      }
      for (String part : word.split(SEPARATORS, -1)) {
        if (part.length() < word.length() && names(part, file)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean names(String text, Path file) {
    try {
      return isSameFile(Path.of(text), file);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static boolean isSameFile(Path used, Path file) {
    try {
      if (Files.exists(file)) {
        return Files.exists(used) && Files.isSameFile(used, file);
      }
      Path name = file.getFileName();
      return name != null
          && name.equals(used.getFileName())
          && Files.isSameFile(used.resolveSibling("."), file.resolveSibling("."));
    } catch (IOException e) {
      return false;
    }
  }
}
