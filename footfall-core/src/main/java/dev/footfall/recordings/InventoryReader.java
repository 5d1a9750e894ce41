package dev.footfall.recordings;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.inventory.MergeInfo;
import dev.footfall.internal.analysis.inventory.RecordingInfo;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.model.RecordingSummary;
import java.nio.file.Path;

/** Finds out what a recording or a pack holds. It needs none of its binaries. Not thread-safe. */
public final class InventoryReader {
  private final ReadSettings settings = new ReadSettings();

  /** A reader with the default options. */
  public InventoryReader() {}

  /** Works on this many threads. The default is one for each core; the result is the same. */
  public InventoryReader threads(int count) {
    settings.setThreads(count);
    return this;
  }

  /** Whether a damaged input is a failure instead of a warning. The default is false. */
  public InventoryReader strict(boolean enabled) {
    settings.setStrict(enabled);
    return this;
  }

  /**
   * Describes a recording or a merged profile.
   *
   * @throws FootfallException if it is missing or of another kind
   */
  public Inventory read(Path input) {
    requireNonNull(input);
    CallContext context = settings.newCall();
    RecordingReader reader = settings.newReader(context.diagnostics());
    return new Inventory(context.read(() -> describe(reader, input)), context);
  }

  private RecordingSummary describe(RecordingReader reader, Path path) {
    Input input = Input.open(path, reader.diagnostics());
    if (input.kind() != InputKind.MERGE && !input.kind().isRecording()) {
      throw input.isNot("a perf.data recording, a pack or a merged profile");
    }
    return input.kind() == InputKind.MERGE
        ? MergeInfo.of(input.name(), MergeFile.read(input.content()), reader.locator())
        : RecordingInfo.of(reader.read(input), settings.threads());
  }
}
