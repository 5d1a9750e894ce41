package dev.footfall.internal.export.stacks;

import dev.footfall.internal.export.viewer.HtmlWriter;
import dev.footfall.internal.model.report.StackReport;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;

/** The formats of a stack profile. */
public enum ReportFormat {
  TOP,
  TREE,
  FOLDED,
  HTML,
  PPROF,
  FIREFOX;

  /** The format that a file's extension asks for, or else {@link #TOP}. */
  public static ReportFormat forFile(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(".html") || name.endsWith(".htm")) {
      return HTML;
    }
    if (name.endsWith(".pb.gz") || name.endsWith(".pprof")) {
      return PPROF;
    }
    if (name.endsWith(".json")) {
      return FIREFOX;
    }
    return name.endsWith(".folded") ? FOLDED : TOP;
  }

  public void write(StackReport report, ReportStyle style, OutputStream out) throws IOException {
    switch (this) {
      case TOP -> TopWriter.write(report, style, out);
      case TREE -> TreeWriter.write(report, style, out);
      case FOLDED -> FoldedWriter.write(report.profile(), style.lines(), out);
      case HTML -> HtmlWriter.write(report, style.lines(), out);
      case FIREFOX -> FirefoxWriter.write(report, out);
      case PPROF -> PprofWriter.write(report, out);
    }
  }
}
