package dev.footfall.internal.analysis.fleet;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.parallel.Parallel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Merges files on one machine, side by side. Each source is read from one file: of those that hold
 * it, the one with the greatest {@link SourceIds#precedence}, and then the least path. The first
 * bytes of most files tell their precedence, so they are opened once, when their turn comes.
 */
public final class LocalMerge {
  /** Each sum takes as much memory as the result, and adding a recording to one is little work. */
  private static final int THREADS_FOR_EACH_SUM = 4;

  /** A file that may have sources. */
  private static final class Candidate {
    final InputFinder.Entry entry;
    final long size;
    long precedence = SourceIds.UNKNOWN;

    /** Null until it has been opened. */
    @Nullable SourceIds sources;

    /** Its content, if it can be read only once. */
    @Nullable Input held;

    /** Whether it has been read, or is of no use. */
    boolean isDone;

    Candidate(InputFinder.Entry entry) {
      this.entry = entry;
      size = entry.path().toFile().length();
    }

    boolean hasGrown() {
      return held == null && entry.path().toFile().length() != size;
    }
  }

  private final Sources sources;
  private final int threads;
  private final Diagnostics diagnostics;
  private final FileRemarks remarks = new FileRemarks();

  /** Those that no thread is adding to. */
  private final BlockingDeque<Merge> sums = new LinkedBlockingDeque<>();

  private final LongHashSet taken = new LongHashSet();

  /** The sources of the files that turned out damaged in this round. */
  private final LongArrayList released = new LongArrayList();

  public LocalMerge(Sources sources) {
    this.sources = sources;
    threads = sources.reader().options().threads();
    diagnostics = sources.reader().diagnostics();
  }

  /** Fails if there is nothing to merge. Call it once. */
  public Merge merge(List<Path> inputs, Predicate<Path> isExcluded) {
    List<Candidate> waiting = rank(InputFinder.of(inputs, isExcluded, remarks::skip));
    // Adding an earlier merge takes as long as reading it.
    boolean hasMerges = waiting.stream().anyMatch(file -> SourceIds.isOfMerge(file.precedence));
    for (int i = hasMerges ? threads : Math.ceilDiv(threads, THREADS_FOR_EACH_SUM); i > 0; i--) {
      sums.add(new Merge());
    }
    // A file may turn out damaged, and then another that has its source takes its turn.
    do {
      Arrays.stream(released.toArray()).forEach(taken::remove);
      released.clear();
      readRound(waiting);
      waiting.removeIf(file -> file.isDone);
    } while (!released.isEmpty());
    waiting.forEach(file -> remarks.duplicate(file.entry.path()));
    Merge all = sums.removeFirst();
    sums.forEach(all::add);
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
  private List<Candidate> rank(List<InputFinder.Entry> entries) {
    List<Candidate> files = new ArrayList<>(entries.stream().map(Candidate::new).toList());
    try (Stage stage =
        diagnostics.begin("checking " + Text.count(files.size(), "file"), files.size())) {
      Parallel.forEach(
          threads,
          files.size(),
          i -> {
            findPrecedence(files.get(i));
            stage.advance(1);
          });
    }
    files.removeIf(file -> file.isDone);
    files.sort((a, b) -> Long.compare(b.precedence, a.precedence));
    return files;
  }

  private void findPrecedence(Candidate file) {
    Path path = file.entry.path();
    boolean canReopen = Files.isRegularFile(path) || Files.isDirectory(path);
    file.precedence = canReopen ? peekAtPrecedence(path) : SourceIds.UNKNOWN;
    if (file.precedence == SourceIds.UNKNOWN) {
      Input input = identify(file);
      file.held = canReopen ? null : input;
    }
  }

  private static long peekAtPrecedence(Path file) {
    try {
      return SourceIds.peekAtPrecedence(Bytes.map(file));
    } catch (FootfallException _) {
      return SourceIds.UNKNOWN; // opening it tells why
    }
  }

  /** Opens a file and notes its sources. Null if it has none. */
  private @Nullable Input identify(Candidate file) {
    Path path = file.entry.path();
    try {
      Input input = Sources.open(path);
      SourceIds ids = Sources.identify(input);
      if (ids.ids().length > 0) {
        file.sources = ids;
        file.precedence = ids.precedence();
        return input;
      } else if (file.entry.isNamed() && input.kind() != InputKind.MERGE) {
        remarks.passOver(path);
      }
    } catch (FootfallException e) {
      remarks.skip(path, e);
    }
    file.isDone = true;
    return null;
  }

  /** Reads each file that has a new source. */
  private void readRound(List<Candidate> files) {
    int threadsForEach = Math.max(1, threads / Math.max(1, files.size()));
    // Files take their sources in order, however long each takes to open.
    CountDownLatch[] turns = new CountDownLatch[files.size() + 1];
    Arrays.setAll(turns, i -> new CountDownLatch(i == 0 ? 0 : 1));
    try (Stage stage =
        diagnostics.begin("merging " + Text.count(files.size(), "file"), files.size())) {
      Parallel.forEach(
          threads,
          files.size(),
          i -> {
            Candidate file = files.get(i);
            Input input;
            long[] ids;
            try {
              input = file.sources == null ? identify(file) : file.held;
              await(turns[i]);
              ids = takeNewSources(file);
            } finally {
              turns[i + 1].countDown();
            }
            if (ids.length > 0) {
              addToSum(read(file, input, ids, threadsForEach));
            }
            stage.advance(1);
          });
    }
  }

  private void addToSum(Merge own) {
    try {
      Merge sum = sums.takeFirst();
      try {
        sum.add(own);
      } finally {
        sums.addFirst(sum);
      }
    } catch (InterruptedException _) {
      throw interrupted();
    }
  }

  private static void await(CountDownLatch turn) {
    try {
      turn.await();
    } catch (InterruptedException _) {
      throw interrupted();
    }
  }

  private static FootfallException interrupted() {
    Thread.currentThread().interrupt();
    return new FootfallException("interrupted");
  }

  /** In ascending order. */
  private long[] takeNewSources(Candidate file) {
    long[] all = file.sources == null ? new long[0] : file.sources.ids();
    long[] ids;
    synchronized (taken) {
      ids = Arrays.stream(all).filter(taken::add).sorted().toArray();
    }
    if (ids.length > 0) {
      file.isDone = true;
      remarks.overlap(file.entry.path(), all.length - ids.length);
    }
    return ids;
  }

  private Merge read(Candidate file, @Nullable Input opened, long[] ids, int ownThreads) {
    Path path = file.entry.path();
    boolean hasOneSource = requireNonNull(file.sources).ids().length == 1;
    LongPredicate wanted =
        id -> {
          boolean isOwn = Arrays.binarySearch(ids, id) >= 0;
          if (hasOneSource && (!isOwn || file.hasGrown())) {
            throw new FootfallException(path + ": is still growing");
          }
          return isOwn;
        };
    try {
      Diagnostics own = new Diagnostics();
      Input input = opened != null ? opened : Sources.open(path);
      Merge merge = sources.read(input, wanted, ownThreads, own);
      remarks.add(path, input.name(), own);
      return merge;
    } catch (Sources.Inseparable e) {
      throw e;
    } catch (FootfallException e) {
      remarks.skip(path, e);
      synchronized (released) {
        released.add(ids);
      }
      return new Merge();
    }
  }
}
