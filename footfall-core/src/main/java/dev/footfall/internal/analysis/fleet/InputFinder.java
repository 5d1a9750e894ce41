package dev.footfall.internal.analysis.fleet;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.perfdata.DataFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the files in the directories that a merge is given. */
final class InputFinder {
  /** A file to merge, and whether the user named it or only its directory. */
  record Entry(Path path, boolean isNamed) {}

  private final Predicate<Path> isExcluded;
  private final Consumer<FootfallException> skip;
  private final Set<Path> directories = new HashSet<>();
  private final List<Entry> entries = new ArrayList<>();

  private InputFinder(Predicate<Path> isExcluded, Consumer<FootfallException> skip) {
    this.isExcluded = isExcluded;
    this.skip = skip;
  }

  /** In the order of their paths. Fails if an input is missing, which is likely a typing error. */
  static List<Entry> of(
      List<Path> inputs, Predicate<Path> isExcluded, Consumer<FootfallException> skip) {
    InputFinder finder = new InputFinder(isExcluded, skip);
    for (Path input : inputs) {
      if (!Files.exists(input) && !input.toString().equals("-")) {
        throw new FootfallException(input + ": no such file or directory");
      } else if (holdsInputs(input)) {
        finder.walk(input);
      } else {
        finder.entries.add(new Entry(input, true));
      }
    }
    finder.entries.sort((a, b) -> a.path.compareTo(b.path));
    return finder.entries;
  }

  /** {@code perf record --threads} writes a directory that is one recording. */
  private static boolean holdsInputs(Path path) {
    if (!Files.isDirectory(path)) {
      return false;
    }
    try {
      return !DataFiles.areAnnouncedBy(OutputFile.present(path.resolve("data")));
    } catch (FootfallException noRecording) {
      return true;
    }
  }

  private void walk(Path directory) {
    List<Path> children;
    try (Stream<Path> listed = Files.list(directory)) {
      children = directories.add(directory.toRealPath()) ? listed.toList() : List.of();
    } catch (IOException e) {
      skip.accept(new FootfallException(directory.toString(), e));
      return;
    } catch (UncheckedIOException e) {
      skip.accept(new FootfallException(directory.toString(), requireNonNull(e.getCause())));
      return;
    }
    for (Path child : children) {
      // Unfinished outputs, and Hadoop's checksums and markers.
      String name = String.valueOf(child.getFileName());
      if (name.startsWith(".") || name.startsWith("_") || isExcluded.test(child)) {
        continue;
      }
      if (holdsInputs(child)) {
        walk(child);
      } else if (Files.isRegularFile(child) || Files.isDirectory(child)) {
        entries.add(new Entry(child, false));
      } else {
        skip.accept(new FootfallException(child + ": not a regular file"));
      }
    }
  }
}
