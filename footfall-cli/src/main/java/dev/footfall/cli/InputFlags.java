package dev.footfall.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The input of a command that reads one, which may also follow {@code -i} as in perf. */
final class InputFlags extends FlagGroup {
  private final Flag<@Nullable Path> operand =
      optionalOperand(
          Path.class, "INPUT", "The file to read; - is standard input (default: perf.data).");

  private final Flag<@Nullable Path> option = option("-i", "--input").value(Path.class);

  Path file() {
    if (operand.get() != null && option.get() != null) {
      throw new UsageException("give one INPUT, with or without -i");
    }
    if (operand.get() != null) {
      return operand.get();
    }
    return option.get() == null ? SourceFlags.DEFAULT_INPUT : option.get();
  }
}
