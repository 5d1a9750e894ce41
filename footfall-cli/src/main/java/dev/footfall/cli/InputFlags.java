package dev.footfall.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The input of a command that reads one, which may also follow {@code -i} as in perf. */
final class InputFlags {
  @Parameters(
      arity = "0..1",
      paramLabel = "INPUT",
      description = "The file to read; - is standard input (default: perf.data).")
  private @Nullable Path operand;

  @Option(
      names = {"-i", "--input"},
      hidden = true)
  private @Nullable Path option;

  Path file() {
    if (operand != null && option != null) {
      throw new UsageException("give one INPUT, with or without -i");
    }
    if (operand != null) {
      return operand;
    }
    return option == null ? SourceFlags.DEFAULT_INPUT : option;
  }
}
