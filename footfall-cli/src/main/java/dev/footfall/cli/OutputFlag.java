package dev.footfall.cli;

import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code -o} of a command whose result otherwise goes to standard output. */
final class OutputFlag extends FlagGroup {
  final Flag<@Nullable Path> file =
      option("-o", "--output").label("FILE").help("Write to FILE.").value(Path.class);

  /** The format that was asked for, else the one that the file's name implies, else the usual. */
  <F> F format(@Nullable F asked, Function<Path, F> byName, F usual) {
    if (asked != null) {
      return asked;
    }
    return file.get() == null ? usual : byName.apply(file.get());
  }
}
