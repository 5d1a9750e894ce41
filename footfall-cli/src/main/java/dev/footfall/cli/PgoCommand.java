package dev.footfall.cli;

import dev.footfall.internal.analysis.pgo.CountReader;
import dev.footfall.internal.analysis.pgo.CountsBase;
import dev.footfall.internal.analysis.pgo.ProfileBuilder;
import dev.footfall.internal.analysis.pgo.Target;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.pgo.CountsWriter;
import dev.footfall.internal.export.pgo.PgoOutput;
import dev.footfall.internal.model.branches.BranchCounts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "pgo",
    description = "Make a profile for clang, GCC or BOLT from samples.",
    footer = {
      "  footfall pgo --binary app -o app.prof -- ./app input.txt",
      "  footfall pgo perf.data --binary server -o server.prof",
      "  footfall pgo perf.data --data-access loads.data --binary server --format virtual-calls",
      "  footfall pgo a.data b.data --binary server --format bolt -o server.fdata",
      "",
      "llvm-profgen's --perfdata, --perfscript, --unsymbolized-profile, --data-access-perftrace,",
      "--format=text|extbinary, --skip-symbolization and --use-offset work too."
    })
final class PgoCommand extends Subcommand {
  @Parameters(
      paramLabel = "INPUT",
      description = {
        "Recordings, perf script text or counts, to merge (default: perf.data).",
        "After --, a command to run and record."
      })
  List<Path> inputs = new ArrayList<>();

  @Option(
      names = {"--binary", "-binary"},
      paramLabel = "FILE",
      description = "The program, library or vmlinux to make the profile for.")
  @Nullable Path binary;

  @Option(names = "--debug-binary", paramLabel = "FILE", description = "Its separate debug file.")
  @Nullable Path debugBinary;

  @Option(
      names = {"--data-access", "--data-access-perftrace"},
      paramLabel = "FILE",
      description = "Load samples, for vtable counts: a recording or perf report -D text.")
  List<Path> dataAccess = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "llvm, llvm-text, gcc, bolt, counts or virtual-calls (default: bolt if -o ends in .fdata, gcc for .gcov, else llvm).")
  @Nullable String format;

  @Mixin OutputFlag output = new OutputFlag();

  @Option(names = "--no-vtables", description = "Leave out vtable counts, for clang before 22.")
  boolean noVtables;

  @Mixin TrainingFlags training = new TrainingFlags();
  @Mixin ProfgenFlags profgen = new ProfgenFlags();
  @Mixin FilterFlags filters = new FilterFlags();
  @Mixin SourceFlags sources = new SourceFlags();

  @Override
  int run(Console console) {
    if (binary == null) {
      throw new UsageException("--binary must name the program that the profile is for");
    }
    PgoOutput kind = kind(console);
    RecordingReader reader = sources.reader(diagnostics);
    Target target = new Target(reader.locator().open(binary, debugBinary));
    if (kind.needsDebugInformation() && sources.threads.count() > 1) {
      target.readAhead();
    }
    CountReader counts = new CountReader(target, reader, filters.filter());
    List<String> command = training.takeCommand(inputs);
    warnUnless(!command.isEmpty(), "without a command", "--freq", "--slowdown", "--keep");
    int status = Main.DONE;
    Path place = output.file;
    if (!command.isEmpty()) {
      requireWritable(output.file, command);
      Path recording = training.recording();
      TargetFlags.Result run = training.record(command, recording, diagnostics, console);
      status = run.exitStatus();
      place = placeAfter(run, output.file);
      inputs.add(recording);
    }
    read(counts);
    ProfileBuilder profiles =
        new ProfileBuilder(target, counts.finish(), sources.threads.count(), diagnostics);
    OutputFile.Content content = kind.prepare(profiles, !noVtables);
    if (kind == PgoOutput.COUNTS && profgen.writesOffsets()) {
      BranchCounts offsets = profiles.countsToWrite().shifted(-target.codeBase());
      content = out -> CountsWriter.write(offsets, out);
    }
    writeResult(console, place, content);
    if (!isQuiet()) {
      profiles.verdict().forEach(console::status);
      String file = isStandardOutput(place) ? "FILE" : String.valueOf(place);
      kind.advice(profiles, !noVtables, file, binary.toString()).forEach(console::status);
    }
    return status;
  }

  private void read(CountReader counts) {
    inputs.addAll(profgen.samples);
    if (inputs.isEmpty() && profgen.counts.isEmpty() && dataAccess.isEmpty()) {
      inputs.add(SourceFlags.DEFAULT_INPUT);
    }
    inputs.forEach(input -> counts.add(input, profgen.base(CountsBase.LIKELY_LINK_TIME)));
    profgen.counts.forEach(input -> counts.add(input, profgen.base(CountsBase.LIKELY_OFFSETS)));
    dataAccess.forEach(counts::addLoads);
  }

  private PgoOutput kind(Console console) {
    PgoOutput kind =
        format != null
            ? PgoOutput.named(format.toLowerCase(Locale.ROOT))
            : output.file != null ? PgoOutput.forFile(output.file) : PgoOutput.LLVM;
    if (kind == null) {
      throw new UsageException(
          "--format: '" + format + "' is not llvm, llvm-text, gcc, bolt, counts or virtual-calls");
    }
    if (profgen.skipSymbolization) {
      return PgoOutput.COUNTS;
    }
    if (kind.isBinary()
        && (output.file == null || (isStandardOutput(output.file) && console.isOutputTerminal()))) {
      throw new UsageException("the profile is a binary file; give -o FILE");
    }
    return kind;
  }
}
