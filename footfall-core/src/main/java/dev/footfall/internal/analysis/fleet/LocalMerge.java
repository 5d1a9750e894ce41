package dev.footfall.internal.analysis.fleet;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.parallel.Parallel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Merges files on one machine. It first finds which sources each file holds, so that each source is
 * read from one file, and then reads the files side by side.
 */
public final class LocalMerge {
  /** Each sum takes as much memory as the result, and adding to one is a small part of the work. */
  private static final int THREADS_FOR_EACH_SUM = 4;

  /**
   * A file that has sources.
   *
   * @param held its content, if it can be read only once
   */
  private record Candidate(Path path, SourceIds sources, @Nullable Input held) {}

  /** A file, and the sources that are read from it. */
  private record Task(Candidate file, LongArrayList ids) {}

  private final Sources sources;
  private final int threads;
  private final Diagnostics diagnostics;
  private final FileRemarks remarks = new FileRemarks();
  private final List<Merge> sums = new ArrayList<>();
  private final LongHashSet taken = new LongHashSet();

  public LocalMerge(Sources sources) {
    this.sources = sources;
    threads = sources.reader().options().threads();
    diagnostics = sources.reader().diagnostics();
    for (int i = 0; i < Math.ceilDiv(threads, THREADS_FOR_EACH_SUM); i++) {
      sums.add(new Merge());
    }
  }

  /** Fails if there is nothing to merge. Call it once. */
  public Merge merge(List<Path> inputs, Predicate<Path> isExcluded) {
    List<Candidate> waiting = identify(InputFinder.of(inputs, isExcluded, remarks::skip));
    // A file may turn out damaged, and then another that has its source takes its turn.
    for (List<Task> tasks = assign(waiting); !tasks.isEmpty(); tasks = assign(waiting)) {
      read(tasks);
    }
    waiting.forEach(file -> remarks.repeat(file.path, file.sources.ids().length, true));
    Merge all = sums.getFirst();
    sums.subList(1, sums.size()).forEach(all::add);
    remarks.report(diagnostics);
    if (all.sourceCount() == 0) {
      throw new FootfallException(
          taken.isEmpty()
              ? inputs.getFirst()
                  + (inputs.size() > 1 ? " and the rest" : "")
                  + ": nothing to merge"
              : "no source is of the chosen hosts and times");
    }
    return all;
  }

  /** Why each file was skipped. */
  public List<String> skipped() {
    return remarks.skipped();
  }

  /** In the order in which they get their sources. */
  private List<Candidate> identify(List<InputFinder.Entry> entries) {
    @Nullable Candidate[] found = new Candidate[entries.size()];
    try (Stage stage =
        diagnostics.begin("checking " + Text.count(found.length, "file"), found.length)) {
      Parallel.forEach(
          threads,
          found.length,
          i -> {
            found[i] = identify(entries.get(i));
            stage.advance(1);
          });
    }
    List<Candidate> files = new ArrayList<>(Arrays.stream(found).filter(Objects::nonNull).toList());
    files.sort(Comparator.comparingLong(file -> -file.sources.precedence()));
    return files;
  }

  private @Nullable Candidate identify(InputFinder.Entry entry) {
    try {
      Input input = Sources.open(entry.path());
      SourceIds ids = Sources.identify(input);
      if (ids.ids().length == 0 && entry.isNamed() && input.kind() != InputKind.MERGE) {
        remarks.passOver(entry.path());
      }
      boolean canReopen = Files.isRegularFile(entry.path()) || Files.isDirectory(entry.path());
      return ids.ids().length == 0
          ? null
          : new Candidate(entry.path(), ids, canReopen ? null : input);
    } catch (FootfallException e) {
      remarks.skip(entry.path(), e);
      return null;
    }
  }

  /** Takes the files that have a new source out of the list. */
  private List<Task> assign(List<Candidate> waiting) {
    List<Task> tasks = new ArrayList<>();
    List<Candidate> rest = new ArrayList<>();
    for (Candidate file : waiting) {
      long[] ids = Arrays.stream(file.sources.ids()).filter(taken::add).sorted().toArray();
      if (ids.length == 0) {
        rest.add(file);
      } else {
        tasks.add(new Task(file, LongArrayList.from(ids)));
        remarks.repeat(file.path, file.sources.ids().length - ids.length, false);
      }
    }
    waiting.clear();
    waiting.addAll(rest);
    return tasks;
  }

  private void read(List<Task> tasks) {
    int threadsForEach = Math.max(1, threads / tasks.size());
    try (Stage stage =
        diagnostics.begin("merging " + Text.count(tasks.size(), "file"), tasks.size())) {
      Parallel.forEach(
          threads,
          tasks.size(),
          i -> {
            Merge own = read(tasks.get(i), threadsForEach);
            Merge sum = sums.get(i % sums.size());
            synchronized (sum) {
              sum.add(own);
            }
            stage.advance(1);
          });
    }
  }

  private Merge read(Task task, int ownThreads) {
    Path path = task.file.path;
    Diagnostics own = new Diagnostics();
    LongPredicate wanted =
        id -> {
          boolean isOwn = Arrays.binarySearch(task.ids.buffer, 0, task.ids.size(), id) >= 0;
          if (!isOwn && task.file.sources.ids().length == 1) {
            throw new FootfallException(path + ": is still growing");
          }
          return isOwn;
        };
    try {
      Input input = task.file.held != null ? task.file.held : Sources.open(path);
      Merge merge = sources.read(input, wanted, ownThreads, own);
      remarks.add(path, input.name(), own);
      return merge;
    } catch (Sources.Inseparable e) {
      throw e;
    } catch (FootfallException e) {
      remarks.skip(path, e);
      synchronized (taken) {
        Arrays.stream(task.ids.toArray()).forEach(taken::remove);
      }
      return new Merge();
    }
  }
}
