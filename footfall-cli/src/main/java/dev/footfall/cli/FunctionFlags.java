package dev.footfall.cli;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose stacks by their functions, and say how those are named. */
final class FunctionFlags {
  @Option(
      names = "--focus",
      paramLabel = "REGEX",
      description = "Only stacks with a function that matches.")
  @Nullable String focus;

  @Option(
      names = "--ignore",
      paramLabel = "REGEX",
      description = "No stacks with a function that matches.")
  @Nullable String ignore;

  @Option(names = "--no-inline", description = "Count inlined code as the function that it is in.")
  boolean noInline;

  @Option(names = "--no-demangle", description = "Leave C++ and Rust names as the binary has them.")
  boolean noDemangle;

  Optional<Pattern> focus() {
    return compile("--focus", focus);
  }

  Optional<Pattern> ignore() {
    return compile("--ignore", ignore);
  }

  static Optional<Pattern> compile(String option, @Nullable String regex) {
    try {
      return regex == null ? Optional.empty() : Optional.of(Pattern.compile(regex));
    } catch (PatternSyntaxException e) {
      throw new UsageException(
          option + ": '" + regex + "' is no regular expression (" + e.getDescription() + ")");
    }
  }
}
