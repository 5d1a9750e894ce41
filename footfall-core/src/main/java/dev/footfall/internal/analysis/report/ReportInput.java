package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.Facts;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingOrigin;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.ImportedStacks;
import dev.footfall.internal.analysis.stacks.MergedStacks;
import dev.footfall.internal.analysis.stacks.SampledStacks;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.stacks.StackSource;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.analysis.trace.TracedStacks;
import dev.footfall.internal.model.report.Lead;
import dev.footfall.internal.model.stacks.Origin;
import dev.footfall.internal.perfdata.Census;
import dev.footfall.internal.perfdata.Event;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An opened input of a report, of whatever kind.
 *
 * @param hasLeads whether its waits and allocations were asked for, and so are shown first
 * @param firstEvent a recording's, whether or not it has samples
 */
record ReportInput(
    StackSource source,
    Origin origin,
    boolean hasLeads,
    @Nullable String firstEvent,
    @Nullable HotListings listings) {

  static ReportInput open(
      RecordingReader reader,
      Path path,
      @Nullable FileSeries series,
      StackOptions options,
      ReportDetail detail) {
    Input input = Input.open(path, reader.diagnostics());
    if (input.kind() == InputKind.MERGE) {
      return of(reader, input.name(), MergeFile.read(input.content()), options, detail);
    }
    ImportedSamples named = input.namedSamples(reader.diagnostics());
    if (named != null) {
      // The JDK samples allocations unasked, so they are not the question that its user brings.
      boolean hasLeads = input.kind() != InputKind.JFR;
      StackSource stacks = new ImportedStacks(named, reader, options, detail.ofStacks());
      return new ReportInput(stacks, Origin.UNKNOWN, hasLeads, null, null);
    }
    if (!input.kind().isRecording()) {
      throw input.isNot("a perf.data recording, or a profile in a format that footfall reads");
    }
    Recording recording = series == null ? reader.read(input) : series.read(reader, input);
    if (series == null && options.samples().event() == null) {
      noteEmptyLeads(recording);
    }
    return of(reader, recording, series, options, detail);
  }

  static ReportInput of(
      RecordingReader reader, String name, Merge merge, StackOptions options, ReportDetail detail) {
    Facts facts = merge.facts();
    HotListings listings =
        detail.hotCode()
            ? HotListings.of(name, merge, reader, options.samples(), detail.sources())
            : null;
    return new ReportInput(
        new MergedStacks(name, merge, reader, options, detail.ofStacks()),
        facts.origin(),
        facts.get(Facts.Total.UNASKED_LEADS) < merge.sourceCount(),
        null,
        listings);
  }

  private static ReportInput of(
      RecordingReader reader,
      Recording recording,
      @Nullable FileSeries series,
      StackOptions options,
      ReportDetail detail) {
    Origin origin = RecordingOrigin.of(recording);
    Pass<CurrentSample> pass =
        RecordingSource.pass(recording, options.samples(), reader.threadsFor(recording));
    Places places = Places.byIdentity();
    int threads = reader.options().threads();
    HotListings listings =
        detail.hotCode()
            ? HotListings.of(recording, pass, places, options.samples(), detail.sources(), threads)
            : null;
    StackSource stacks =
        TraceInput.isChosen(recording, options.samples())
            ? new TracedStacks(reader, recording, options, detail.ofStacks())
            : new SampledStacks(
                recording,
                pass,
                places,
                options.weight(),
                detail.ofStacks(),
                series == null ? null : series::cutStacksOf);
    return new ReportInput(
        stacks, origin, true, recording.data().events().getFirst().name(), listings);
  }

  /** A user who recorded waits or allocations would otherwise look for them in vain. */
  private static void noteEmptyLeads(Recording recording) {
    Census census = recording.data().census();
    for (Event event : recording.data().events()) {
      if (Lead.EVENTS.contains(event.name())
          && census.samples(event) == 0
          && census.samples() > 0) {
        recording.diagnostics().note(recording.name() + ": has no samples of " + event.name());
      }
    }
  }
}
