package dev.footfall.cli;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Guesses what was meant. Each guess is a clause such as {@code did you mean 'report'? }, or empty.
 */
final class Suggestions {
  /** What perf calls the commands that have other names here. */
  private static final Map<String, String> PERF_NAMES =
      Map.of("archive", "pack", "inject", "jit", "evlist", "info", "buildid-list", "info");

  private static final int LETTERS_PER_TYPO = 3;
  private static final int MOST_GUESSES = 3;

  private Suggestions() {}

  static String forCommand(String typed) {
    List<String> names = new ArrayList<>(Commands.NAMES);
    names.add("help");
    return clause(nearest(PERF_NAMES.getOrDefault(typed, typed), names));
  }

  static String forArgument(CommandLine.ParameterException failure) {
    if (failure instanceof CommandLine.UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String typed = unmatched.getUnmatched().getFirst().split("=", 2)[0];
      CommandSpec command = failure.getCommandLine().getCommandSpec();
      return clause(
          nearest(
              typed,
              typed.startsWith("-") ? longOptions(command) : command.subcommands().keySet()));
    }
    return failure.getArgSpec() == null || failure.getValue() == null
        ? ""
        : clause(nearest(failure.getValue(), Vocabulary.valuesOf(failure.getArgSpec())));
  }

  private static List<String> longOptions(CommandSpec command) {
    return command.options().stream().map(OptionSpec::longestName).toList();
  }

  private static String clause(List<String> guesses) {
    return guesses.isEmpty() ? "" : "did you mean '" + String.join("' or '", guesses) + "'? ";
  }

  /** The words that are fewest typos away. Stopping early counts as one. */
  private static List<String> nearest(String typed, Collection<String> words) {
    String stem = stem(typed);
    int fewest = Math.max(1, stem.length() / LETTERS_PER_TYPO);
    List<String> nearest = new ArrayList<>();
    for (String word : words) {
      int typos = typos(stem, stem(word));
      if (stem.length() > 1 && stem(word).startsWith(stem)) {
        typos = Math.min(typos, 1);
      }
      if (typos < fewest) {
        fewest = typos;
        nearest.clear();
      }
      if (typos == fewest && nearest.size() < MOST_GUESSES) {
        nearest.add(word);
      }
    }
    return nearest;
  }

  private static String stem(String word) {
    return word.replaceFirst("^-+", "").toLowerCase(Locale.ROOT);
  }

  /** Letters left out, added, replaced, or swapped with a neighbour. */
  private static int typos(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
