package dev.footfall.cli;

import dev.footfall.pgo.PgoCounter;
import dev.footfall.pgo.PgoFormat;
import dev.footfall.pgo.PgoProfile;
import dev.footfall.pgo.PgoReader;
import dev.footfall.profiles.RecordingResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

final class PgoCommand extends Subcommand {
  private final List<Path> inputs =
      operands(
          Path.class,
          "INPUT",
          "Recordings, perf script text or counts, to merge (default: perf.data).",
          "After --, a command to run and record.");

  private final Flag<@Nullable Path> binary =
      option("--binary", "-binary")
          .label("FILE")
          .help("The program, library or vmlinux to make the profile for.")
          .value(Path.class);

  private final Flag<@Nullable Path> debugBinary =
      option("--debug-binary").label("FILE").help("Its separate debug file.").value(Path.class);

  private final List<Path> dataAccess =
      option("--data-access", "--data-access-perftrace")
          .label("FILE")
          .help("Load samples, for vtable counts: a recording or perf report -D text.")
          .list(Path.class);

  private final Flag<@Nullable String> format =
      option("--format")
          .label("FORMAT")
          .help(
              "llvm, llvm-text, gcc, go, bolt, counts or virtual-calls (default: bolt if -o ends in .fdata, gcc for .gcov, go for .pgo, else for the compiler that built the binary).")
          .value(String.class);

  private final OutputFlag output = include(new OutputFlag());

  private final Flag<Boolean> noVtables =
      option("--no-vtables")
          .help("Leave out vtable counts, which only clang 22 and later read.")
          .asSwitch();

  private final TrainingFlags training = include(new TrainingFlags());
  private final LlvmFlags llvm = include(new LlvmFlags());
  private final ProfgenFlags profgen = include(new ProfgenFlags());
  private final FilterFlags filters = include(new FilterFlags());
  private final SourceFlags sources = include(new SourceFlags());

  PgoCommand() {
    super("pgo", "Make a profile for clang, GCC, rustc, go or BOLT from samples.");
    examples(
        "  footfall pgo --binary app -o app.prof -- ./app input.txt",
        "  footfall pgo perf.data --binary server -o server.prof",
        "  footfall pgo perf.data --data-access loads.data --binary server --format virtual-calls",
        "  footfall pgo a.data b.data --binary server --format bolt -o server.fdata",
        "",
        "llvm-profgen's --perfdata, --perfscript, --unsymbolized-profile, --data-access-perftrace,",
        "--format=text|extbinary, --skip-symbolization and --use-offset work too.");
  }

  @Override
  int run(Console console) {
    if (binary.get() == null) {
      throw new UsageException("--binary must name the program that the profile is for");
    }
    PgoFormat chosen = chosenFormat(console);
    PgoReader reader =
        new PgoReader(binary.get())
            .sources(sources.places())
            .threads(sources.threads.count())
            .llvm(llvm.options.contextsInCounts(profgen.skipSymbolization.get()))
            .readFor(Objects.requireNonNullElse(chosen, PgoFormat.LLVM));
    if (noVtables.get()) {
      reader.vtables(false);
    }
    if (debugBinary.get() != null) {
      reader.debugBinary(debugBinary.get());
    }
    profgen.applyTo(reader);
    PgoCounter counter = filters.applyTo(reader::select).open();
    List<String> command = takeCommand();
    warnUnless(!command.isEmpty(), "without a command", "--freq", "--slowdown", "--keep");
    int status = Main.DONE;
    Path place = output.file.get();
    if (!command.isEmpty()) {
      requireWritable(output.file.get(), command);
      RecordingResult run = training.record(command, counter.wantsBranches(chosen));
      status = run.exitStatus().orElse(Main.DONE);
      place = placeAfter(run, output.file.get());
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

  /** The words after {@code --}, which are removed from the end of the inputs. */
  private List<String> takeCommand() {
    List<String> command = wordsAfterDashes();
    if (command == null) {
      return List.of();
    }
    if (command.isEmpty()) {
      throw new UsageException("a command must follow --");
    }
    inputs.subList(inputs.size() - command.size(), inputs.size()).clear();
    return command;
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
    PgoFormat kind =
        format.get() == null ? null : formatNamed(format.get().toLowerCase(Locale.ROOT));
    if (format.get() != null && kind == null) {
      throw new UsageException(
          "--format: '"
              + format.get()
              + "' is not llvm, llvm-text, gcc, go, bolt, counts or virtual-calls");
    }
    if (profgen.skipSymbolization.get()) {
      return PgoFormat.COUNTS;
    }
    if (kind == null
        && output.file.get() != null
        && PgoFormat.forFile(output.file.get()) != PgoFormat.LLVM) {
      kind = PgoFormat.forFile(output.file.get());
    }
    if ((kind == null || kind.isBinary())
        && (output.file.get() == null
            || (isStandardOutput(output.file.get()) && console.isOutputTerminal()))) {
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
