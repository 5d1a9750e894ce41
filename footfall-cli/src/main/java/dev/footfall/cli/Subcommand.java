package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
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
  private @Nullable ParseResult parsed;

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
      int status = runWithProgress(console);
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
      return Main.FAILED;
    }
  }

  private int runWithProgress(Console console) {
    if (quiet || !console.showsProgress()) {
      return run(console);
    }
    try (Progress _ = new Progress(console, diagnostics)) {
      return run(console);
    }
  }

  /**
   * Writes a result to a file or, for null and {@code -}, to standard output.
   *
   * @param inputs files that must not be overwritten
   */
  final void writeResult(
      Console console, @Nullable Path file, List<Path> inputs, OutputFile.Content content) {
    failIfStrictAndDamaged();
    if (isStandardOutput(file) || file == null) {
      console.write(content);
      return;
    }
    requireNoInput(file, inputs);
    OutputFile.write(
        file,
        out -> {
          content.writeTo(out);
          failIfStrictAndDamaged();
        });
  }

  static void requireNoInput(Path output, List<Path> inputs) {
    for (Path input : inputs) {
      if (isSameFile(input, output)) {
        throw new FootfallException(output + ": is an input, and would be overwritten");
      }
    }
  }

  /** For a command that would otherwise find out only after a long run. */
  static void requireWritable(@Nullable Path output) {
    if (output == null || isStandardOutput(output)) {
      return;
    }
    Path directory = output.toAbsolutePath().getParent();
    if (directory == null || Files.isDirectory(output)) {
      throw new FootfallException(output + ": is a directory");
    }
    if (!Files.isWritable(output) && !Files.isWritable(directory)) {
      throw new FootfallException(output + ": cannot be written; choose another place with -o");
    }
  }

  static boolean isStandardOutput(@Nullable Path file) {
    return file == null || file.toString().equals("-");
  }

  private static boolean isSameFile(Path input, Path output) {
    try {
      return Files.isRegularFile(output) && Files.isSameFile(input, output);
    } catch (IOException e) {
      return false;
    }
  }

  private void failIfStrictAndDamaged() {
    for (Diagnostics.Message message : diagnostics.messages()) {
      if (strict && message.severity() == Diagnostics.Severity.DAMAGE) {
        throw new FootfallException(message.text() + " (--strict)");
      }
    }
  }

  private void tell(Console console) {
    for (Diagnostics.Message message : diagnostics.messages()) {
      boolean isTheError = strict && message.severity() == Diagnostics.Severity.DAMAGE;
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
