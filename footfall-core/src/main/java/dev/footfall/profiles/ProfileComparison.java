package dev.footfall.profiles;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.stacks.DiffWriter;
import dev.footfall.internal.export.stacks.FoldedWriter;
import dev.footfall.internal.export.viewer.HtmlWriter;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Two profiles side by side, with real changes told from noise. Immutable.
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

  /** One for each function, the largest change of its own cost first. */
  public List<FunctionChange> changes() {
    return comparison.changes().stream().map(FunctionChange::new).toList();
  }

  /** The factor by which a typical function's weight changed, which was taken out. */
  public double scale() {
    return comparison.scale();
  }

  /**
   * Of the functions whose {@link FunctionChange#realGrowth} is above {@code percent}, the one
   * whose own code grew most, since its callers grow with it.
   */
  public Optional<FunctionChange> worstRegression(double percent) {
    return comparison.changes().stream()
        .filter(change -> change.realGrowth() > percent)
        .max(Comparator.comparingDouble(change -> change.self().change()))
        .map(FunctionChange::new);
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
      case HTML -> out -> HtmlWriter.write(comparison, DiffWriter.summary(comparison), out);
    };
  }
}
