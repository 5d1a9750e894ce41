package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.Grain;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.MergedEvents;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.report.StackReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the runs in an input of a comparison. Only a merged profile has several. */
public final class ComparedRuns {
  /** The report of one run, or of the sum of {@code count}. */
  public record Sum(StackReport report, int count) {}

  private ComparedRuns() {}

  /**
   * Reports on each run of an input.
   *
   * @param splits whether the sources that a merge has kept apart are given one by one, so that
   *     they show their noise
   */
  public static List<Sum> in(
      RecordingReader reader, Path input, StackOptions options, boolean splits) {
    ReportDetail detail = ReportDetail.BY_COMMAND_AND_TIME;
    if (!Files.isRegularFile(input) || Input.kindOf(Bytes.map(input)) != InputKind.MERGE) {
      return List.of(new Sum(StackAnalysis.report(reader, List.of(input), options, detail), 1));
    }
    Merge merge = MergeFile.read(Input.open(input, reader.diagnostics()).content());
    String name = input.toString();
    StackReport whole = StackAnalysis.report(reader, name, merge, options, detail);
    if (!splits || merge.grain() != Grain.SOURCE || merge.sourceCount() < 2) {
      return List.of(new Sum(whole, merge.sourceCount()));
    }
    // The whole has chosen the event, and told what there is to tell.
    String event = whole.profile().metric().event();
    RecordingReader quiet = reader.reportingTo(new Diagnostics());
    List<Sum> runs = new ArrayList<>();
    for (Merge source : merge.split()) {
      if (!new MergedEvents(source).meantBy(event, options.weight()).isEmpty()) {
        StackReport run =
            StackAnalysis.report(quiet, name, source, options.withEvent(event), detail);
        if (run.profile().totalWeight() > 0) {
          runs.add(new Sum(run, 1));
        }
      }
    }
    return runs.isEmpty() ? List.of(new Sum(whole, 1)) : runs;
  }
}
