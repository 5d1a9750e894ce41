package dev.footfall.cli;

import dev.footfall.profiles.DiffFormat;
import dev.footfall.profiles.FunctionChange;
import dev.footfall.profiles.ProfileComparison;
import dev.footfall.profiles.ProfileReader;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Compare two recordings or profiles, and tell real changes from noise.",
    footer = {
      "  footfall diff before.data after.data",
      "  footfall diff before.data after.data -o diff.html",
      "  footfall diff main.folded branch.folded --fail-above 2"
    })
final class DiffCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "BEFORE", description = "Anything that report reads.")
  Path before = SourceFlags.DEFAULT_INPUT;

  @Parameters(index = "1", paramLabel = "AFTER", description = "The same work, after a change.")
  Path after = SourceFlags.DEFAULT_INPUT;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "top, folded or html (default: by the extension of -o, else top).")
  @Nullable DiffFormat format;

  @Mixin OutputFlag output = new OutputFlag();

  @Option(
      names = "--fail-above",
      paramLabel = "PERCENT",
      description =
          "Exit with 1 if a function, with or without its callees, really grew by more than PERCENT of the whole earlier profile.")
  @Nullable String failAbove;

  @Option(
      names = "--no-normalize",
      description = "Compare weights as they are, for equal work on one quiet machine.")
  boolean noNormalize;

  @Mixin StackFlags stacks = new StackFlags();
  @Mixin FilterFlags filters = new FilterFlags();
  @Mixin NamingFlags sources = new NamingFlags();

  @Override
  int run(Console console) {
    double limit = limit();
    ProfileComparison comparison =
        stacks
            .applyTo(filters.applyTo(new ProfileReader()::select))
            .sources(sources.places())
            .threads(sources.threads.count())
            .normalize(!noNormalize)
            .compare(before, after);
    DiffFormat chosen = output.format(format, DiffFormat::forFile, DiffFormat.TOP);
    FunctionChange worst = comparison.worstRegression(limit).orElse(null);
    try {
      writeResult(console, output.file, chosen, comparison::write, comparison::write);
    } catch (Console.ClosedPipe e) {
      // A gate must not open because someone read only the head of its table.
    }
    if (worst == null) {
      return Main.DONE;
    }
    console.error(
        String.format(
            Locale.ROOT,
            "%s grew by %.2f%% of the whole, which is above --fail-above %s",
            worst.name(),
            worst.realGrowth(),
            failAbove));
    return Main.FAILED;
  }

  private double limit() {
    if (failAbove == null) {
      return Double.POSITIVE_INFINITY;
    }
    if (!failAbove.matches("[0-9]+(\\.[0-9]*)?%?")) {
      throw new UsageException("--fail-above: '" + failAbove + "' is no percentage");
    }
    return Double.parseDouble(failAbove.replace("%", ""));
  }
}
