package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.code.SourceFiles;
import dev.footfall.internal.model.stacks.TimeDetail;
import org.jspecify.annotations.Nullable;

/**
 * What a report holds besides one event's stacks. Each part costs time, so a format asks for its
 * own.
 *
 * @param threadIds whether threads are told apart by their ids, and not only by their names
 * @param allEvents whether there is a profile for every event, unless one was asked for
 * @param hotCode whether the hottest functions are disassembled
 * @param sources where their source text is read from; null for none
 */
public record ReportDetail(
    TimeDetail times,
    boolean threadIds,
    boolean allEvents,
    boolean hotCode,
    @Nullable SourceFiles sources) {
  public static final ReportDetail BY_COMMAND =
      new ReportDetail(TimeDetail.NONE, false, false, false, null);
  public static final ReportDetail BY_THREAD =
      new ReportDetail(TimeDetail.NONE, true, false, false, null);
  public static final ReportDetail EVERY_SAMPLE =
      new ReportDetail(TimeDetail.EXACT, true, false, false, null);

  public static ReportDetail forViewer(boolean hotCode, @Nullable SourceFiles sources) {
    return new ReportDetail(TimeDetail.SLICES, true, true, hotCode, sources);
  }
}
