package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.RecordingForbiddenException;
import dev.footfall.Warning;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.report.ReportDetail;
import dev.footfall.internal.analysis.report.StackAnalysis;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Sampler;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.export.stacks.ReportFormat;
import dev.footfall.internal.export.stacks.ReportStyle;
import dev.footfall.internal.model.report.StackReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "profile",
    description = "Run a command, list its hottest functions and write its flame graph.",
    modelTransformer = Parsers.EndsInCommand.class,
    footer = {
      "  footfall profile -- ./app input.txt",
      "  footfall profile -o app.pb.gz -- java -jar app.jar",
      "  footfall profile -p 1234 --duration 10 --keep server.data"
    })
final class ProfileCommand extends Subcommand {
  private static final int ROWS = 20;
  private static final int LONGEST_TITLE = 100;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to FILE (default: profile.html).")
  Path output = Path.of("profile.html");

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "That of FILE, as in 'footfall report' (default: by its extension).")
  @Nullable ReportFormat format;

  @Option(
      names = "--keep",
      paramLabel = "FILE",
      description = "Keep the recording as FILE, for 'footfall report' and 'footfall annotate'.")
  @Nullable Path keep;

  @Option(
      names = "--show-arguments",
      description = "Put the command's arguments in the report, which otherwise names the program.")
  boolean showArguments;

  @Mixin SamplingFlags sampling = new SamplingFlags();
  @Mixin ViewerFlags viewer = new ViewerFlags();
  @Mixin StackFlags stacks = new StackFlags();
  @Mixin NamingFlags sources = new NamingFlags();

  @Override
  int run(Console console) {
    requireWritable(output, sampling.command);
    return profile(console, keep != null ? keep : ScratchRecording.create());
  }

  private int profile(Console console, Path recording) {
    // Mistakes in the options come out before the command has run.
    StackOptions options = stacks.options(SampleFilter.ALL);
    RecordingReader reader = sources.reader(new Diagnostics());
    ReportDetail detail = viewer.detailFor(chosenFormat(), ReportStyle.DEFAULT.sort(), this);
    Destination destination = sampling.target.destination("profile", recording, sampling.command);
    Sampler sampler =
        new Sampler(sampling.options(CallGraph.WHOLE_STACKS, this), destination, diagnostics);
    try {
      TargetFlags.Result run = sampling.record(sampler, destination, console);
      Path place = Objects.requireNonNull(placeAfter(run, output));
      StackReport report = StackAnalysis.report(reader, List.of(recording), options, detail);
      show(console, describe(report, reader.diagnostics(), recording), place);
      return run.exitStatus();
    } catch (RecordingForbiddenException e) {
      throw new FootfallException(
          e.getMessage()
              + ". To see a profile meanwhile, run this in footfall's checkout: ./footfall report"
              + " examples/recording/perf.data --symbol-dir examples/recording -o profile.html");
    }
  }

  /** The user knows the target, and not the recording, so messages are made to name that. */
  private StackReport describe(StackReport report, Diagnostics reading, Path recording) {
    boolean attached = sampling.command.isEmpty();
    String target = attached ? "process " + sampling.target.pid : sampling.command.getFirst();
    for (Warning message : reading.messages()) {
      diagnostics.add(message.severity(), message.text().replace(recording + ":", target + ":"));
    }
    String title = attached || !showArguments ? target : String.join(" ", sampling.command);
    return new StackReport(
        title.length() <= LONGEST_TITLE ? title : title.substring(0, LONGEST_TITLE) + "...",
        report.profiles(),
        report.listings(),
        diagnostics.texts());
  }

  private void show(Console console, StackReport report, Path place) {
    ReportFormat chosen = chosenFormat();
    ReportStyle style = ReportStyle.DEFAULT.withLines(stacks.lines);
    writeResult(console, place, out -> chosen.write(report, style, out));
    if (!isStandardOutput(output)) {
      ReportStyle brief = new ReportStyle(style.lines(), style.sort(), ROWS, null);
      OutputFile.Content table = out -> ReportFormat.TOP.write(report, brief, out);
      if (sampling.command.isEmpty()) {
        console.write(table);
      } else {
        console.writeToError(table);
      }
      if (!isQuiet()) {
        console.status("wrote " + place);
      }
    }
  }

  private ReportFormat chosenFormat() {
    return format != null ? format : ReportFormat.forFile(output);
  }
}
