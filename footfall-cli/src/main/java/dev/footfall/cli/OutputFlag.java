package dev.footfall.cli;

import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code -o} of a command whose result otherwise goes to standard output. */
final class OutputFlag {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to FILE.")
  @Nullable Path file;

  /** The format that was asked for, else the one that the file's name implies, else the usual. */
  <F> F format(@Nullable F asked, Function<Path, F> byName, F usual) {
    if (asked != null) {
      return asked;
    }
    return file == null ? usual : byName.apply(file);
  }
}
