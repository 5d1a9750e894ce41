package dev.footfall.internal.analysis.fleet;

import dev.footfall.FootfallException;
import dev.footfall.Warning;
import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.Identities;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.analysis.merged.Part;
import dev.footfall.internal.analysis.merged.SourceChoice;
import dev.footfall.internal.analysis.pgo.counting.BuildCounting;
import dev.footfall.internal.analysis.pgo.counting.BuildWalkers;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Reads the files of one merge, which share their binaries and kernel symbols. A file that is
 * damaged anywhere fails whole: a part of it would count again when the rest arrives. Thread-safe.
 */
public final class Sources {
  /** Sources that would have to be taken out of a sum. */
  public static final class Inseparable extends FootfallException {
    private static final long serialVersionUID = 1L;

    Inseparable(String message) {
      super(message);
    }
  }

  /** How to get around two merges that share some of their sources. */
  public static final String CURE_FOR_OVERLAP =
      "which would count twice; give the recordings of one of the merges in its place";

  private final RecordingReader reader;
  private final SourceChoice choice;
  private final BuildCounting builds;

  /**
   * With {@code contexts}, branches keep their callers even where pgo uses those only on request.
   */
  public Sources(RecordingReader reader, SourceChoice choice, boolean contexts) {
    this.reader = reader;
    this.choice = choice;
    builds = new BuildCounting(new Identities(), new BuildWalkers(contexts));
  }

  public RecordingReader reader() {
    return reader;
  }

  /** The content of a merged profile is its expanded body, which is what the methods here take. */
  public static Input open(Path file) {
    Diagnostics own = new Diagnostics();
    Input input = Input.open(file, own);
    failIfDamaged(input, own);
    return input.kind() == InputKind.MERGE
        ? new Input(file, MergeFile.bodyOf(input.content()), InputKind.MERGE)
        : input;
  }

  public static SourceIds identify(Input input) {
    Diagnostics own = new Diagnostics();
    SourceIds ids = SourceIds.of(input, own);
    failIfDamaged(input, own);
    return ids;
  }

  /** The chosen sources of a file whose ids are {@code wanted}. */
  public Merge read(Input input, LongPredicate wanted, int threads, Diagnostics own) {
    if (input.kind() == InputKind.MERGE) {
      return choose(input.name(), MergeFile.readBody(input.content()), wanted);
    }
    RecordingReader ownReader = reader.reportingTo(own);
    Recording recording = input.kind().isRecording() ? ownReader.read(input) : null;
    ImportedSamples imported = input.namedSamples(own);
    failIfDamaged(input, own);
    long id = SourceIds.of(recording != null ? recording.data().files() : List.of(input.content()));
    if (!wanted.test(id)) {
      return new Merge();
    }
    SourceCounter counter = new SourceCounter(id, ownReader, builds, threads);
    Part part;
    if (recording != null) {
      part = counter.count(recording, choice);
    } else if (imported != null) {
      part = counter.count(input, imported, choice);
    } else {
      throw SourceIds.unfit(input);
    }
    failIfDamaged(input, own);
    return part == null ? new Merge() : Merge.of(part);
  }

  private Merge choose(String name, Merge whole, LongPredicate wanted) {
    Merge chosen = whole.select(choice);
    if (chosen == null) {
      throw new Inseparable(
          (name + ": keeps its " + Text.count(whole.sourceCount(), "source") + " apart by ")
              + (whole.grain() + ", so this choice cannot be made; choose among the recordings")
              + ", or merge each host on its own");
    }
    Merge kept = chosen.keeping(wanted);
    if (kept == null) {
      throw new Inseparable(
          name + ": shares some of its sources with another merge, " + CURE_FOR_OVERLAP);
    }
    return kept;
  }

  /** Damage to another file, such as a JIT dump that is being written, costs only names. */
  private static void failIfDamaged(Input input, Diagnostics own) {
    for (Warning message : own.messages()) {
      if (message.severity() == Warning.Severity.DAMAGE
          && message.text().startsWith(input.name())) {
        // The end says what a report makes of the rest, which a merge does not use.
        int end = message.text().indexOf("; ", input.name().length());
        throw new FootfallException(end < 0 ? message.text() : message.text().substring(0, end));
      }
    }
  }
}
