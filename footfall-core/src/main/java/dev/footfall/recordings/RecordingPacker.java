package dev.footfall.recordings;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.inventory.Packer;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PlainCopy;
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

  /**
   * Writes a perf.data again without compression, for tools that cannot undo it.
   *
   * @throws FootfallException if the input is of another kind, or the output would replace it
   */
  public void uncompress(Path input, Path output) {
    CallContext context = settings.newCall();
    PlainCopy copy =
        context.read(() -> {
          Input opened = Input.open(requireNonNull(input), context.diagnostics());
          if (opened.kind() != InputKind.PERF_DATA) {
            throw opened.isNot("a perf.data file");
          }
          return new PlainCopy(PerfData.read(opened.content(), context.diagnostics()));
        });
    context.write(output, FileKind.RECORDING, copy::writeTo);
  }
}
