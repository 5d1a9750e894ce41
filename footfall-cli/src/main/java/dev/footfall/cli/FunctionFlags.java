package dev.footfall.cli;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The options that choose stacks by their functions, and say how those are named. */
final class FunctionFlags extends FlagGroup {
  final Flag<@Nullable String> focus =
      option("--focus")
          .label("REGEX")
          .help("Only stacks with a function that matches.")
          .value(String.class);

  final Flag<@Nullable String> ignore =
      option("--ignore")
          .label("REGEX")
          .help("No stacks with a function that matches.")
          .value(String.class);

  final Flag<Boolean> noInline =
      option("--no-inline").help("Count inlined code as the function that it is in.").asSwitch();

  final Flag<Boolean> noDemangle =
      option("--no-demangle").help("Leave C++ and Rust names as the binary has them.").asSwitch();

  Optional<Pattern> focus() {
    return compile("--focus", focus.get());
  }

  Optional<Pattern> ignore() {
    return compile("--ignore", ignore.get());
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
