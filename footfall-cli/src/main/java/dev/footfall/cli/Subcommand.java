package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.Warning;
import dev.footfall.jobs.Job;
import dev.footfall.profiles.RecordingResult;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** What every command shares: its warnings, its exit status and the way it writes a result. */
abstract class Subcommand extends FlagGroup {
  /** A result's way of writing one of its formats to a stream. */
  @FunctionalInterface
  interface FormatWriter<F> {
    void write(F format, OutputStream out) throws IOException;
  }

  private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this);
  private final SharedFlags shared = new SharedFlags();
  private final Job job = new Job();
  private final Set<String> told = ConcurrentHashMap.newKeySet();

  /** That of the command that was recorded, which no later failure of ours may hide. */
  private int commandStatus = Main.DONE;

  /** The first line of the description is the summary in the overview. */
  Subcommand(String name, String... description) {
    spec.name(name).usageMessage().description(description);
  }

  /** Does the work, and returns the exit status. A failure is a {@link FootfallException}. */
  abstract int run(Console console);

  /** The exit status when the work cannot be done. */
  int failureStatus() {
    return Main.FAILED;
  }

  final void synopsis(String line) {
    spec.usageMessage().customSynopsis(line);
  }

  final void examples(String... lines) {
    spec.usageMessage().footer(lines);
  }

  /** For a command line that ends in another program's, whose options are not ours. */
  final void endsInCommand() {
    spec.parser().stopAtPositional(true);
  }

  final void subcommands(Subcommand... commands) {
    for (Subcommand command : commands) {
      spec.addSubcommand(command.spec.name(), command.declare());
    }
  }

  final String summary() {
    return spec.usageMessage().description()[0];
  }

  /** Completes picocli's model of this command. Call it once. */
  final CommandSpec declare() {
    addTo(spec);
    shared.addTo(spec);
    spec.usageMessage().sortOptions(false).abbreviateSynopsis(true).footerHeading("%nExamples:%n");
    return spec;
  }

  final boolean isQuiet() {
    return isOn(flags -> flags.quiet);
  }

  private boolean isStrict() {
    return isOn(flags -> flags.strict);
  }

  /** A shared flag may also come before a subcommand's name. */
  private boolean isOn(Function<SharedFlags, Flag<Boolean>> flag) {
    return flag.apply(shared).get()
        || (spec.parent() != null && ((Subcommand) spec.parent().userObject()).isOn(flag));
  }

  /** The words after {@code --}, which picocli does not tell from operands; null with no such. */
  final @Nullable List<String> wordsAfterDashes() {
    List<String> words = spec.commandLine().getParseResult().originalArgs();
    int dashes = words.indexOf("--");
    return dashes < 0 ? null : words.subList(dashes + 1, words.size());
  }

  /**
   * Warns of each of these flags that was given although it does not apply. It is no error, so that
   * a script can pass the same flags for every format.
   */
  final void warnUnless(boolean apply, String reason, String... flags) {
    for (String flag : flags) {
      if (!apply && spec.commandLine().getParseResult().hasMatchedOption(flag)) {
        job.warn(flag + " has no effect " + reason);
      }
    }
  }

  final int execute(ParseResult arguments, Console console) {
    try {
      addNamedFiles(arguments);
      int status =
          job.strict(isStrict())
              .onNotice(text -> tellOnce(console, text))
              .call(() -> runWithProgress(console));
      tell(console);
      return status;
    } catch (UsageException | Console.ClosedPipe e) {
      throw e;
    } catch (RuntimeException | VirtualMachineError e) {
      tell(console);
      console.error(explain(e), e);
      if (isOn(flags -> flags.debug)) {
        console.stackTrace(e);
      }
      return commandStatus == Main.DONE ? failureStatus() : commandStatus;
    }
  }

  /** A file that an option names is the user's, even if this run has no need to read it. */
  private void addNamedFiles(ParseResult arguments) {
    for (OptionSpec option : arguments.matchedOptions()) {
      for (Object value : option.typedValues()) {
        if (value instanceof Path file && !option.longestName().equals("--output")) {
          job.protect(file);
        }
      }
    }
  }

  /** Takes note of how a recorded command ended, and returns where the report on it goes. */
  final Path placeAfter(RecordingResult run, @Nullable Path output) {
    commandStatus = run.exitStatus().orElse(Main.DONE);
    return run.placeForReport(output == null ? Path.of("-") : output);
  }

  private int runWithProgress(Console console) {
    if (isQuiet() || !console.showsProgress()) {
      return run(console);
    }
    try (Progress _ = new Progress(console, job)) {
      return run(console);
    }
  }

  /** Writes a result to a file or, for null and {@code -}, to standard output. */
  static void writeResult(
      Console console, @Nullable Path file, Consumer<Path> toFile, Console.Content toStream) {
    if (file == null || isStandardOutput(file)) {
      console.write(toStream);
    } else {
      toFile.accept(file);
    }
  }

  /** As above, for a result that has several formats. */
  static <F> void writeResult(
      Console console,
      @Nullable Path file,
      F format,
      BiConsumer<F, Path> toFile,
      FormatWriter<F> toStream) {
    writeResult(console, file, to -> toFile.accept(format, to), out -> toStream.write(format, out));
  }

  /** For a report on a command, which must not find out only after a long run. */
  final void requireWritable(@Nullable Path output, List<String> command) {
    if (output != null && !isStandardOutput(output)) {
      job.protectCommand(command).checkOutput(output);
    }
  }

  static boolean isStandardOutput(@Nullable Path file) {
    return file == null || file.toString().equals("-");
  }

  /** A warning that could not wait has come as a notice too. */
  private void tellOnce(Console console, String text) {
    if (told.add(text)) {
      console.status(text);
    }
  }

  private void tell(Console console) {
    for (Warning warning : job.warnings()) {
      boolean isTheError = isStrict() && warning.severity() == Warning.Severity.DAMAGE;
      if (!isQuiet() && !isTheError) {
        tellOnce(console, warning.toString());
      }
    }
  }

  private boolean isDamage(String text) {
    return isStrict() && job.warnings().contains(new Warning(Warning.Severity.DAMAGE, text));
  }

  private String explain(Throwable failure) {
    return switch (failure) {
      case FootfallException e when isDamage(String.valueOf(e.getMessage())) ->
          e.getMessage() + " (--strict)";
      case FootfallException e -> String.valueOf(e.getMessage());
      case OutOfMemoryError _ -> "out of memory; allow more with FOOTFALL_JAVA_OPTS=-Xmx8g";
      default -> "internal error: " + failure + " (--debug shows where)";
    };
  }
}
