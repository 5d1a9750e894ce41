package dev.footfall.cli;

import dev.footfall.pgo.PgoCounter;
import dev.footfall.pgo.PgoFormat;
import dev.footfall.pgo.PgoProfile;
import dev.footfall.pgo.PgoReader;
import dev.footfall.profiles.RecordingResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "pgo",
    description = "Make a profile for clang, GCC, rustc, go or BOLT from samples.",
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
          "llvm, llvm-text, gcc, go, bolt, counts or virtual-calls (default: bolt if -o ends in .fdata, gcc for .gcov, go for .pgo, else for the compiler that built the binary).")
  @Nullable String format;

  @Mixin OutputFlag output = new OutputFlag();

  @Option(
      names = "--no-vtables",
      description = "Leave out vtable counts, which only clang 22 and later read.")
  boolean noVtables;

  @Mixin TrainingFlags training = new TrainingFlags();
  @Mixin LlvmFlags llvm = new LlvmFlags();
  @Mixin ProfgenFlags profgen = new ProfgenFlags();
  @Mixin FilterFlags filters = new FilterFlags();
  @Mixin SourceFlags sources = new SourceFlags();

  @Override
  int run(Console console) {
    if (binary == null) {
      throw new UsageException("--binary must name the program that the profile is for");
    }
    PgoFormat chosen = chosenFormat(console);
    PgoReader reader =
        new PgoReader(binary)
            .sources(sources.places())
            .threads(sources.threads.count())
            .llvm(llvm.options.contextsInCounts(profgen.skipSymbolization))
            .readFor(Objects.requireNonNullElse(chosen, PgoFormat.LLVM));
    if (noVtables) {
      reader.vtables(false);
    }
    if (debugBinary != null) {
      reader.debugBinary(debugBinary);
    }
    profgen.applyTo(reader);
    PgoCounter counter = filters.applyTo(reader::select).open();
    List<String> command = training.takeCommand(inputs);
    warnUnless(!command.isEmpty(), "without a command", "--freq", "--slowdown", "--keep");
    int status = Main.DONE;
    Path place = output.file;
    if (!command.isEmpty()) {
      requireWritable(output.file, command);
      RecordingResult run = training.record(command, counter.wantsBranches(chosen));
      status = run.exitStatus().orElse(Main.DONE);
      place = placeAfter(run, output.file);
      inputs.add(run.file());
    }
    PgoProfile profile = read(counter);
    PgoFormat kind = chosen != null ? chosen : profile.format();
    writeResult(console, place, kind, profile::write, profile::write);
    if (!isQuiet()) {
      profile.verdict().forEach(console::status);
      String file = isStandardOutput(place) ? "FILE" : String.valueOf(place);
      profile.advice(kind, file).forEach(console::status);
    }
    return status;
  }

  private PgoProfile read(PgoCounter counter) {
    inputs.addAll(profgen.samples);
    if (inputs.isEmpty() && profgen.counts.isEmpty() && dataAccess.isEmpty()) {
      inputs.add(SourceFlags.DEFAULT_INPUT);
    }
    inputs.forEach(counter::add);
    profgen.counts.forEach(counter::addUnsymbolized);
    dataAccess.forEach(counter::addDataAccess);
    return counter.finish();
  }

  /** Null leaves the choice to the binary's compiler. */
  private @Nullable PgoFormat chosenFormat(Console console) {
    PgoFormat kind = format == null ? null : formatNamed(format.toLowerCase(Locale.ROOT));
    if (format != null && kind == null) {
      throw new UsageException(
          "--format: '"
              + format
              + "' is not llvm, llvm-text, gcc, go, bolt, counts or virtual-calls");
    }
    if (profgen.skipSymbolization) {
      return PgoFormat.COUNTS;
    }
    if (kind == null && output.file != null && PgoFormat.forFile(output.file) != PgoFormat.LLVM) {
      kind = PgoFormat.forFile(output.file);
    }
    if ((kind == null || kind.isBinary())
        && (output.file == null || (isStandardOutput(output.file) && console.isOutputTerminal()))) {
      throw new UsageException("the profile is a binary file; give -o FILE");
    }
    return kind;
  }

  /** By footfall's name for it or llvm-profgen's; null if there is none. */
  private static @Nullable PgoFormat formatNamed(String name) {
    return switch (name) {
      case "llvm", "extbinary", "binary" -> PgoFormat.LLVM;
      case "llvm-text", "text" -> PgoFormat.LLVM_TEXT;
      case "gcc" -> PgoFormat.GCC;
      case "go" -> PgoFormat.GO;
      case "bolt" -> PgoFormat.BOLT;
      case "counts" -> PgoFormat.COUNTS;
      case "virtual-calls" -> PgoFormat.VIRTUAL_CALLS;
      default -> null;
    };
  }
}
