package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.Warning;
import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.output.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

  final Diagnostics diagnostics = new Diagnostics();
  private final FilesInUse inUse = new FilesInUse();
  private @Nullable ParseResult parsed;

  /** That of the command that was recorded, which no later failure of ours may hide. */
  private int commandStatus = Main.DONE;

  /** Does the work, and returns the exit status. A failure is a {@link FootfallException}. */
  abstract int run(Console console);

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
        diagnostics.warn(flag + " has no effect " + reason);
      }
    }
  }

  final int execute(ParseResult arguments, Console console) {
    parsed = arguments;
    try {
      addNamedFiles(arguments);
      int status = inUse.collectDuring(() -> runWithProgress(console));
      failIfStrictAndDamaged();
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
      return commandStatus == Main.DONE ? Main.FAILED : commandStatus;
    }
  }

  /** A file that an option names is the user's, even if this run has no need to read it. */
  private void addNamedFiles(ParseResult arguments) {
    for (OptionSpec option : arguments.matchedOptions()) {
      for (Object value : option.typedValues()) {
        if (value instanceof Path file && !option.longestName().equals("--output")) {
          inUse.add(file);
        }
      }
    }
  }

  /**
   * Takes note of how a recorded command ended, and returns where the report on it goes: beside an
   * earlier one if the command failed, since that may be the last good one.
   */
  final @Nullable Path placeAfter(TargetFlags.Result run, @Nullable Path output) {
    commandStatus = run.exitStatus();
    if (!run.failed()) {
      return output;
    }
    String failure = "the command failed with status " + run.exitStatus();
    if (output == null || isStandardOutput(output) || !OutputFile.replacesContent(output)) {
      diagnostics.note(failure);
      return output;
    }
    diagnostics.warn(failure + ", so " + output + " is left as it was");
    return Output.ofFailedRun(output);
  }

  private int runWithProgress(Console console) {
    if (quiet || !console.showsProgress()) {
      return run(console);
    }
    try (Progress _ = new Progress(console, diagnostics)) {
      return run(console);
    }
  }

  /** Writes a report to a file or, for null and {@code -}, to standard output. */
  final void writeResult(Console console, @Nullable Path file, OutputFile.Content content) {
    writeResult(console, file, FileKind.REPORT, content);
  }

  final void writeResult(
      Console console, @Nullable Path file, FileKind kind, OutputFile.Content content) {
    failIfStrictAndDamaged();
    if (isStandardOutput(file) || file == null) {
      console.write(content);
      return;
    }
    new Output(file, kind, inUse)
        .write(out -> {
          content.writeTo(out);
          failIfStrictAndDamaged();
        });
  }

  /** For a report on a command, which must not find out only after a long run. */
  final void requireWritable(@Nullable Path output, List<String> command) {
    if (output == null || isStandardOutput(output)) {
      return;
    }
    new Output(output, FileKind.REPORT, inUse.addCommand(command)).check();
    Path directory = output.toAbsolutePath().resolveSibling("");
    if (!Files.isWritable(output) && !Files.isWritable(directory)) {
      throw new FootfallException(output + ": cannot be written; choose another place with -o");
    }
  }

  static boolean isStandardOutput(@Nullable Path file) {
    return file == null || file.toString().equals("-");
  }

  private void failIfStrictAndDamaged() {
    for (Warning message : diagnostics.messages()) {
      if (strict && message.severity() == Warning.Severity.DAMAGE) {
        throw new FootfallException(message.text() + " (--strict)");
      }
    }
  }

  private void tell(Console console) {
    for (Warning message : diagnostics.messages()) {
      boolean isTheError = strict && message.severity() == Warning.Severity.DAMAGE;
      if (!quiet && !isTheError) {
        console.remark(message);
      }
    }
  }

  private static String explain(Throwable failure) {
    return switch (failure) {
      case FootfallException e -> String.valueOf(e.getMessage());
      case OutOfMemoryError _ -> "out of memory; allow more with FOOTFALL_JAVA_OPTS=-Xmx8g";
      // How the JVM reports a fault in a mapped file.
      case InternalError _ -> "an input shrank or became unreadable while it was being read";
      default -> "internal error: " + failure + " (--debug shows where)";
    };
  }
}
