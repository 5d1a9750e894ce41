package dev.footfall.cli.field;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.cli.field.Program.Bounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What a user reads of a profile: its folded stacks, and what footfall said about it. */
record Reading(List<String> stacks, String said) {
  private static final String CUT = "\\[(truncated|unwinding failed)]";

  /** A frame with no name stands for its file, in brackets. */
  private static final String UNNAMED = ";(?!" + CUT + ")\\[[^;]*][^;]*[; ]";

  private static final double LEAST_PERCENT_IN_FUNCTION = 5;

  static Reading of(Path folded, String said) throws IOException {
    return new Reading(Files.readAllLines(folded), said);
  }

  void check(String title, Bounds bounds) {
    double unnamed = percentWith(UNNAMED);
    double cut = percentWith(CUT);
    List<String> warnings = said.lines().filter(line -> line.startsWith("footfall: warn")).toList();
    System.out.printf(
        "%-22s unnamed %5.1f%%  cut %5.1f%%  warnings %d%n", title, unnamed, cut, warnings.size());

    assertThat(percentWith(bounds.function())).as(said).isGreaterThan(LEAST_PERCENT_IN_FUNCTION);
    assertThat(unnamed).as("unnamed\n%s", said).isLessThanOrEqualTo(bounds.unnamedPercent());
    assertThat(cut).as("cut\n%s", said).isLessThanOrEqualTo(bounds.cutPercent());
    assertThat(warnings)
        .allMatch(warning ->
            bounds.trueWarnings().stream().anyMatch(known -> has(warning, Pattern.compile(known))));
  }

  private double percentWith(String regex) {
    Pattern pattern = Pattern.compile(regex);
    long all = 0;
    long matching = 0;
    for (String stack : stacks) {
      long weight = Long.parseLong(stack.substring(stack.lastIndexOf(' ') + 1));
      all += weight;
      matching += has(stack, pattern) ? weight : 0;
    }
    return 100.0 * matching / all;
  }

  private static boolean has(String text, Pattern pattern) {
    return pattern.matcher(text).find();
  }
}
