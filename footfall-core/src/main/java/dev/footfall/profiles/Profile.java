package dev.footfall.profiles;

import dev.footfall.FootfallException;
import dev.footfall.SortKey;
import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.export.stacks.ReportFormat;
import dev.footfall.internal.export.stacks.ReportStyle;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.CostTable;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.output.Output;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** The named stacks of one or more recordings. Immutable and thread-safe. */
public final class Profile {
  private final StackReport report;
  private final ReportStyle style;
  private final List<String> warnings;
  private final FilesInUse inputs;

  Profile(StackReport report, ReportStyle style, List<String> warnings, FilesInUse inputs) {
    this.inputs = inputs;
    this.report = report;
    this.style = style;
    this.warnings = warnings;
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

  /** Every function, inlined ones too, with the highest self cost first. */
  public List<FunctionCost> functions() {
    return CostTable.of(report.profile(), List.of(SortKey.FUNCTION, SortKey.FILE)).stream()
        .map(FunctionCost::new)
        .toList();
  }

  /** What was lost, damaged or left unnamed, and the cure, one line each. */
  public List<String> warnings() {
    return warnings;
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or is an input, a recording or a program
   */
  public void write(ProfileFormat format, Path file) {
    new Output(file, FileKind.REPORT, inputs).write(out -> write(format, out));
  }

  /** Writes to a stream, and leaves it open. */
  public void write(ProfileFormat format, OutputStream out) throws IOException {
    ReportFormat.valueOf(format.name()).write(report, style, out);
  }
}
