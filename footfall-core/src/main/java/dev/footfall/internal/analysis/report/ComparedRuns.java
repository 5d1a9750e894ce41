package dev.footfall.internal.analysis.report;

import dev.footfall.ComparisonBasis;
import dev.footfall.internal.analysis.compare.DiffOptions;
import dev.footfall.internal.analysis.compare.ProfileDiff;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.Grain;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.MergedEvents;
import dev.footfall.internal.analysis.stacks.Positions;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.StackProfile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the runs in the inputs of a comparison, and compares them. Only a merge has several. */
public final class ComparedRuns {
  /** The report of one run, or of the sum of {@code count}. */
  private record Sum(StackReport report, int count) {}

  private final RecordingReader shared;
  private final Diagnostics diagnostics;
  private final StackOptions options;
  private final DiffOptions how;
  private final boolean comparesIdle;
  private final ReportDetail detail;

  public ComparedRuns(
      RecordingReader reader, StackOptions options, DiffOptions how, boolean comparesIdle) {
    this.shared = reader;
    this.diagnostics = reader.diagnostics();
    this.options = options;
    this.how = how;
    this.comparesIdle = comparesIdle;
    detail =
        ReportDetail.BY_COMMAND_AND_TIME.with(
            how.byLine() ? Positions.KEPT : Positions.KEPT_IF_WEIGHTS_VARY);
  }

  public Comparison compare(List<Path> before, List<Path> after) {
    List<List<Sum>> byInput = new ArrayList<>();
    List<Path> inputs = new ArrayList<>(before);
    inputs.addAll(after);
    SideBySide.read(shared, inputs, this::runsIn, byInput::add);
    DiffOptions chosen = optionsFor(byInput.stream().flatMap(List::stream).toList());
    return ProfileDiff.of(
        reportsIn(byInput.subList(0, before.size())),
        reportsIn(byInput.subList(before.size(), byInput.size())),
        chosen,
        diagnostics);
  }

  private DiffOptions optionsFor(List<Sum> all) {
    if (how.basis() != null
        || all.stream().allMatch(sum -> sum.count() == all.getFirst().count())
        || all.stream().anyMatch(sum -> sum.report().profile().origin().isExcerpt())) {
      return how;
    }
    diagnostics.note(
        "the inputs are sums of different numbers of runs, so each run is a unit of work");
    List<Double> runs = all.stream().map(sum -> (double) Math.max(1, sum.count())).toList();
    return new DiffOptions(ComparisonBasis.UNIT_OF_WORK, runs, how.machineDrifts(), how.byLine());
  }

  private List<StackReport> reportsIn(List<List<Sum>> side) {
    return side.stream().flatMap(List::stream).map(sum -> compared(sum.report())).toList();
  }

  /** Hundreds of idle threads would make any change in the rest look like noise. */
  private StackReport compared(StackReport report) {
    StackProfile working = report.working(report.profile());
    if (comparesIdle || working.equals(report.profile()) || working.stackCount() == 0) {
      return report;
    }
    diagnostics.note(
        report.title()
            + ": the time in which threads waited for work is set aside; --idle compares it too");
    return new StackReport(
        report.title(), List.of(working), List.of(), report.listings(), report.remarks());
  }

  /**
   * The sources that a merge has kept apart are given one by one, so that they show their noise.
   */
  private List<Sum> runsIn(RecordingReader reader, Path input) {
    if (!Files.isRegularFile(input) || Input.kindOf(Bytes.map(input)) != InputKind.MERGE) {
      return List.of(new Sum(StackAnalysis.report(reader, List.of(input), options, detail), 1));
    }
    Merge merge = MergeFile.read(Input.open(input, reader.diagnostics()).content());
    String name = input.toString();
    StackReport whole = StackAnalysis.report(reader, name, merge, options, detail);
    if (how.basis() == ComparisonBasis.UNIT_OF_WORK
        || merge.grain() != Grain.SOURCE
        || merge.sourceCount() < 2) {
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
