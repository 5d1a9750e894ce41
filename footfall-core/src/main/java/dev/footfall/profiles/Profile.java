package dev.footfall.profiles;

import dev.footfall.FootfallException;
import dev.footfall.SortKey;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.stacks.FirefoxWriter;
import dev.footfall.internal.export.stacks.FoldedWriter;
import dev.footfall.internal.export.stacks.PprofWriter;
import dev.footfall.internal.export.stacks.ReportStyle;
import dev.footfall.internal.export.stacks.TopWriter;
import dev.footfall.internal.export.stacks.TreeWriter;
import dev.footfall.internal.export.viewer.HtmlWriter;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.CostTable;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** The named stacks of one or more recordings. Immutable and thread-safe. */
public final class Profile {
  private final StackReport report;
  private final ReportStyle style;
  private final CallContext context;

  Profile(StackReport report, ReportStyle style, CallContext context) {
    this.report = report;
    this.style = style;
    this.context = context;
  }

  /** As {@link ProfileReader#read(List)}, with the default options. */
  public static Profile read(Path... inputs) {
    return new ProfileReader().read(inputs);
  }

  /** The name of the event that was sampled, such as {@code cycles}. */
  public String event() {
    return report.profile().metric().event();
  }

  /** What weights are counted in, such as {@code count}, {@code nanoseconds} or {@code bytes}. */
  public String unit() {
    return report.profile().metric().unit();
  }

  /** The number of samples that passed the filters. */
  public long samples() {
    return report.profile().totalSamples();
  }

  /** The weight of all those samples. */
  public long weight() {
    return report.profile().totalWeight();
  }

  /**
   * The part of {@link #weight} in which threads waited for work, which the table, the tree and the
   * viewer set aside. It is 0 unless the event is {@code wall}.
   */
  public long idleWeight() {
    return weight() - report.working(report.profile()).totalWeight();
  }

  /** Every function, inlined ones too, with the highest self cost first. */
  public List<FunctionCost> functions() {
    return CostTable.of(report.profile(), List.of(SortKey.FUNCTION, SortKey.FILE)).stream()
        .map(FunctionCost::new)
        .toList();
  }

  /** What was lost, damaged or left unnamed, and the cure, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /** The same profile, of which {@link ProfileFormat#TOP} shows only so many rows. */
  public Profile limit(int rows) {
    Arguments.positive("a number of rows", rows);
    return new Profile(report, style.withMaxRows(rows), context);
  }

  /**
   * The same profile, whose table and tree hide rows with a smaller total. The default is 0 for the
   * table and 0.5 for the tree.
   */
  public Profile percentLimit(double percent) {
    return new Profile(report, style.withPercentLimit(percent), context);
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or is an input, a recording or a program
   */
  public void write(ProfileFormat format, Path file) {
    context.write(file, FileKind.REPORT, content(format));
  }

  /** Writes to a stream, and leaves it open. */
  public void write(ProfileFormat format, OutputStream out) throws IOException {
    context.write(out, content(format));
  }

  private OutputFile.Content content(ProfileFormat format) {
    return switch (format) {
      case TOP -> out -> TopWriter.write(report, style, out);
      case TREE -> out -> TreeWriter.write(report, style, out);
      case FOLDED -> out -> FoldedWriter.write(report.profile(), style.lines(), out);
      case HTML -> out -> HtmlWriter.write(report, style.lines(), style.idle(), out);
      case FIREFOX -> out -> FirefoxWriter.write(report, out);
      case PPROF -> out -> PprofWriter.write(report, out);
    };
  }
}
