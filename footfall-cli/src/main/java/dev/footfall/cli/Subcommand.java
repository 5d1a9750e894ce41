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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;

/**
 * What every command shares: its warnings, its exit status and the way it writes a result. The
 * first line of a command's description is its summary in the overview.
 */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
abstract class Subcommand {
  /** A result's way of writing one of its formats to a stream. */
  @FunctionalInterface
  interface FormatWriter<F> {
    void write(F format, OutputStream out) throws IOException;
  }

  private static final int LAST = 1000;

  @Option(names = "--strict", order = LAST, description = "Fail if an input is damaged.")
  private boolean strict;

  @Option(
      names = {"-q", "--quiet"},
      order = LAST + 1,
      description = "Print no warnings and no progress.")
  private boolean quiet;

  @Option(names = "--debug", order = LAST + 2, description = "Print a stack trace with an error.")
  private boolean debug;

  @Option(
      names = {"-h", "--help"},
      order = LAST + 3,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final Job job = new Job();
  private final Set<String> told = ConcurrentHashMap.newKeySet();
  private @Nullable ParseResult parsed;

  /** That of the command that was recorded, which no later failure of ours may hide. */
  private int commandStatus = Main.DONE;

  /** Does the work, and returns the exit status. A failure is a {@link FootfallException}. */
  abstract int run(Console console);

  /** The exit status when the work cannot be done. */
  int failureStatus() {
    return Main.FAILED;
  }

  final boolean isQuiet() {
    return quiet;
  }

  /** Takes over the shared flags that were given before this command's name. */
  final void inherit(Subcommand parent) {
    strict |= parent.strict;
    quiet |= parent.quiet;
    debug |= parent.debug;
  }

  /**
   * Warns of each of these flags that was given although it does not apply. It is no error, so that
   * a script can pass the same flags for every format.
   */
  final void warnUnless(boolean apply, String reason, String... flags) {
    for (String flag : flags) {
      if (!apply && parsed != null && parsed.hasMatchedOption(flag)) {
        job.warn(flag + " has no effect " + reason);
      }
    }
  }

  final int execute(ParseResult arguments, Console console) {
    parsed = arguments;
    try {
      addNamedFiles(arguments);
      int status =
          job.strict(strict)
              .onNotice(text -> tellOnce(console, text))
              .call(() -> runWithProgress(console));
      tell(console);
      return status;
    } catch (UsageException | Console.ClosedPipe e) {
      throw e;
    } catch (RuntimeException | VirtualMachineError e) {
      tell(console);
      console.error(explain(e), e);
      if (debug) {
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
    if (quiet || !console.showsProgress()) {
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
      boolean isTheError = strict && warning.severity() == Warning.Severity.DAMAGE;
      if (!quiet && !isTheError) {
        tellOnce(console, warning.toString());
      }
    }
  }

  private boolean isDamage(String text) {
    return strict && job.warnings().contains(new Warning(Warning.Severity.DAMAGE, text));
  }

  private String explain(Throwable failure) {
    return switch (failure) {
      case FootfallException e when isDamage(String.valueOf(e.getMessage())) ->
          e.getMessage() + " (--strict)";
      case FootfallException e -> String.valueOf(e.getMessage());
      case OutOfMemoryError _ -> "out of memory; allow more with FOOTFALL_JAVA_OPTS=-Xmx8g";
      // How the JVM reports a fault in a mapped file.
      case InternalError _ -> "an input shrank or became unreadable while it was being read";
      default -> "internal error: " + failure + " (--debug shows where)";
    };
  }
}
