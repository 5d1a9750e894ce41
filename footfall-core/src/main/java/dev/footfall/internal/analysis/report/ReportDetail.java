package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.code.SourceFiles;
import dev.footfall.internal.analysis.stacks.Positions;
import dev.footfall.internal.analysis.stacks.StackDetail;
import dev.footfall.internal.model.stacks.TimeDetail;
import org.jspecify.annotations.Nullable;

/**
 * What a report holds besides one event's stacks. Each part costs time, so a format asks for its
 * own.
 *
 * @param threadIds whether threads are told apart by their ids, and not only by their names
 * @param events which have a profile, unless one was asked for
 * @param hotCode whether the hottest functions are disassembled
 * @param sources where their source text is read from; null for none
 */
public record ReportDetail(
    TimeDetail times,
    boolean threadIds,
    Positions positions,
    Events events,
    boolean hotCode,
    @Nullable SourceFiles sources) {
  /** How many of an input's events a format can show. */
  public enum Events {
    FIRST,
    /** Waits and allocations, where there are any, and the first other event. */
    LEADING,
    ALL
  }

  /** With positions. */
  public ReportDetail(
      TimeDetail times,
      boolean threadIds,
      Events events,
      boolean hotCode,
      @Nullable SourceFiles sources) {
    this(times, threadIds, Positions.KEPT, events, hotCode, sources);
  }

  public static final ReportDetail BY_COMMAND =
      new ReportDetail(TimeDetail.NONE, false, Events.FIRST, false, null);
  public static final ReportDetail BY_COMMAND_AND_TIME =
      new ReportDetail(TimeDetail.SLICES, false, Events.FIRST, false, null);
  public static final ReportDetail BY_THREAD =
      new ReportDetail(TimeDetail.NONE, true, Events.FIRST, false, null);
  public static final ReportDetail EVERY_SAMPLE =
      new ReportDetail(TimeDetail.EXACT, true, Events.FIRST, false, null);

  public static ReportDetail forViewer(boolean hotCode, @Nullable SourceFiles sources) {
    return new ReportDetail(TimeDetail.SLICES, true, Events.ALL, hotCode, sources);
  }

  public ReportDetail withLeadingEvents() {
    return new ReportDetail(times, threadIds, positions, Events.LEADING, hotCode, sources);
  }

  public ReportDetail with(Positions kept) {
    return new ReportDetail(times, threadIds, kept, events, hotCode, sources);
  }

  ReportDetail withoutCode() {
    return new ReportDetail(times, threadIds, positions, events, false, null);
  }

  StackDetail ofStacks() {
    return new StackDetail(times, threadIds);
  }
}
