package dev.footfall.profiles;

import dev.footfall.ComparisonBasis;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.stacks.DiffSummary;
import dev.footfall.internal.export.stacks.DiffWriter;
import dev.footfall.internal.export.stacks.FoldedWriter;
import dev.footfall.internal.export.viewer.HtmlWriter;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Earlier and later runs side by side, with real changes told from noise. Immutable.
 *
 * {@snippet :
 * ProfileComparison diff = new ProfileReader().compare(Path.of("before.folded"), Path.of("after.folded"));
 * diff.write(DiffFormat.HTML, Path.of("diff.html"));
 * diff.worstRegression(2).ifPresent(System.out::println);
 * }
 */
public final class ProfileComparison {
  private final Comparison comparison;
  private final CallContext context;

  ProfileComparison(Comparison comparison, CallContext context) {
    this.comparison = comparison;
    this.context = context;
  }

  /**
   * One for each function: those that explain a change first, then other real changes, and then the
   * rest by weight.
   */
  public List<FunctionChange> changes() {
    return comparison.changes().stream().map(FunctionChange::new).toList();
  }

  /** One for each kind of cost that the runs have. */
  public List<KindChange> kinds() {
    return comparison.parts().stream().map(KindChange::new).toList();
  }

  /** What made the runs comparable. */
  public ComparisonBasis basis() {
    return comparison.basis();
  }

  /** The factor that was put down to the machine's speed or the amount of work, and taken out. */
  public double scale() {
    return comparison.scale();
  }

  /** Why the runs cannot be judged, with the cure. A gate must not take that for a pass. */
  public Optional<String> whyNotJudged() {
    return Optional.ofNullable(comparison.verdict().obstacle());
  }

  /**
   * By how many percent the whole cost really changed. Noise and moves between functions count as
   * 0, and so does everything if the runs {@linkplain #whyNotJudged cannot be judged}.
   */
  public double realGrowth() {
    return comparison.verdict().growth();
  }

  /** About the least growth of one function that the runs would show, in percent of the whole. */
  public double leastVisibleGrowth() {
    return comparison.verdict().leastLocal();
  }

  /** If {@link #realGrowth} is above {@code percent}, the function that explains most of it. */
  public Optional<FunctionChange> worstRegression(double percent) {
    return Optional.ofNullable(comparison.mainCause())
        .filter(_ -> realGrowth() > percent)
        .map(FunctionChange::new);
  }

  /** The answer in one line, for people. */
  public String verdict() {
    return DiffSummary.verdict(comparison);
  }

  /** What was lost, damaged or guessed so far, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void write(DiffFormat format, Path file) {
    context.write(file, FileKind.REPORT, content(format));
  }

  /** Writes to a stream, and leaves it open. */
  public void write(DiffFormat format, OutputStream out) throws IOException {
    context.write(out, content(format));
  }

  private OutputFile.Content content(DiffFormat format) {
    return switch (format) {
      case TOP -> out -> DiffWriter.writeTable(comparison, out);
      case FOLDED -> out -> FoldedWriter.write(comparison, out);
      case HTML -> out -> HtmlWriter.write(comparison, DiffSummary.lines(comparison), out);
      case MARKDOWN -> out -> DiffWriter.writeMarkdown(comparison, out);
    };
  }
}
