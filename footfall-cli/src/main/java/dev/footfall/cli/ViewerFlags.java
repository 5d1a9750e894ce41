package dev.footfall.cli;

import dev.footfall.SortKey;
import dev.footfall.internal.analysis.code.SourceFiles;
import dev.footfall.internal.analysis.report.ReportDetail;
import dev.footfall.internal.export.stacks.ReportFormat;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that decide what an HTML report carries. */
final class ViewerFlags {
  @Option(names = "--source", description = "Embed the source text of hot functions in the HTML.")
  boolean source;

  @Option(
      names = "--source-dir",
      paramLabel = "DIR",
      description = "As --source, and also look here for source files.")
  List<Path> sourceDirs = new ArrayList<>();

  @Option(
      names = "--no-code",
      description = "Leave the disassembly of hot functions out of the HTML.")
  boolean noCode;

  ReportDetail detailFor(ReportFormat format, List<SortKey> sort, Subcommand command) {
    command.warnUnless(
        format == ReportFormat.HTML,
        "without --format html",
        "--source",
        "--source-dir",
        "--no-code");
    sourceDirs.forEach(SymbolPaths::requireDirectory);
    return switch (format) {
      case HTML ->
          ReportDetail.forViewer(
              !noCode, source || !sourceDirs.isEmpty() ? new SourceFiles(sourceDirs) : null);
      case FIREFOX -> ReportDetail.EVERY_SAMPLE;
      case PPROF -> ReportDetail.BY_THREAD;
      case TOP -> sort.contains(SortKey.THREAD) ? ReportDetail.BY_THREAD : ReportDetail.BY_COMMAND;
      case TREE, FOLDED -> ReportDetail.BY_COMMAND;
    };
  }
}
