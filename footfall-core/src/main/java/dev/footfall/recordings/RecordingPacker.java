package dev.footfall.recordings;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.inventory.Packer;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.ReadSettings;
import java.nio.file.Path;

/** Packs a recording with its binaries and symbols, to be read elsewhere. Not thread-safe. */
public final class RecordingPacker {
  private final ReadSettings settings = new ReadSettings();
  private boolean all;

  /** A packer of the files that samples touch. */
  public RecordingPacker() {}

  /** Also looks for code in these places, which must exist. May be repeated. */
  public RecordingPacker sources(CodeSources places) {
    settings.add(places);
    return this;
  }

  /** Whether mapped code that no sample touches is packed too. The default is false. */
  public RecordingPacker all(boolean enabled) {
    all = enabled;
    return this;
  }

  /** Works on this many threads. The default is one for each core; the result is the same. */
  public RecordingPacker threads(int count) {
    settings.setThreads(count);
    return this;
  }

  /** Whether a damaged input is a failure instead of a warning. The default is false. */
  public RecordingPacker strict(boolean enabled) {
    settings.setStrict(enabled);
    return this;
  }

  /**
   * Finds the files that a recording needs.
   *
   * @throws FootfallException if it is missing or of another kind
   */
  public PackedRecording pack(Path input) {
    requireNonNull(input);
    CallContext context = settings.newCall();
    RecordingReader reader = settings.newReader(context.diagnostics());
    int threads = settings.threads();
    return new PackedRecording(
        context.read(() -> Packer.collect(reader.open(input), all, threads)), threads, context);
  }
}
