package dev.footfall.merge;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.fleet.Sources;
import dev.footfall.internal.analysis.merged.Facts;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.report.ReportDetail;
import dev.footfall.internal.analysis.report.StackAnalysis;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.ChangedFiles;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.perfdata.DataFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/**
 * Reads files one by one. Keep it for many, since they share their binaries and kernel symbols.
 * Each method throws {@link FootfallException} for a file that a merge skips. Thread-safe.
 */
public final class SourceReader {
  private static final ReportDetail EVERY_EVENT =
      new ReportDetail(TimeDetail.NONE, false, ReportDetail.Events.ALL, false, null);

  private final Sources sources;

  SourceReader(Sources sources) {
    this.sources = sources;
  }

  /**
   * Whether a directory is one recording, as {@code perf record --threads} writes it, and not a
   * directory of inputs.
   *
   * @param data the content of its file {@code data}, of which only the start is read
   */
  public static boolean isRecordingDirectory(InputStream data) throws IOException {
    return DataFiles.areAnnouncedBy(Bytes.of("data", data.readNBytes(DataFiles.HEADER_SIZE)));
  }

  /** Finds which sources a file holds, at the cost of a checksum. */
  public SourceFile identify(Path file) {
    requireNonNull(file);
    return new SourceFile(new CallContext(false).read(() -> Sources.identify(Sources.open(file))));
  }

  /** Counts a file's sources of the chosen hosts and times, which may be none. */
  public MergedProfile read(Path file) {
    return read(file, _ -> true);
  }

  /**
   * As {@link #read(Path)}, for only those whose {@link SourceFile#ids ids} pass a test.
   *
   * @throws InseparableException if the file has summed them with others
   */
  public MergedProfile read(Path file, LongPredicate wanted) {
    requireNonNull(file);
    requireNonNull(wanted);
    CallContext context = new CallContext(false);
    Diagnostics own = new Diagnostics();
    int threads = sources.reader().options().threads();
    Merge merge =
        InseparableException.translating(
            () -> context.read(() -> sources.read(Sources.open(file), wanted, threads, own)));
    own.messages().forEach(each -> context.diagnostics().add(each.severity(), each.text()));
    return new MergedProfile(merge, context, List.of());
  }

  /**
   * Names the stacks of every event, as a report shows them. Several may differ only in their
   * lines, and so look alike.
   */
  public void stacks(MergedProfile profile, Consumer<NamedStack> consumer) {
    requireNonNull(consumer);
    RecordingReader reader = sources.reader().reportingTo(new Diagnostics());
    for (Merge part : profile.merge().split()) {
      Facts facts = part.facts();
      StackReport report =
          ChangedFiles.guard(() ->
              StackAnalysis.report(
                  reader, "merged profile", part, StackOptions.DEFAULT, EVERY_EVENT));
      for (StackProfile event : report.profiles()) {
        for (int stack = 0; stack < event.stackCount(); stack++) {
          consumer.accept(new NamedStack(facts, event, stack));
        }
      }
    }
  }
}
