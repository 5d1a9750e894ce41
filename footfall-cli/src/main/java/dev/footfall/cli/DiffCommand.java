package dev.footfall.cli;

import dev.footfall.profiles.DiffFormat;
import dev.footfall.profiles.ProfileComparison;
import dev.footfall.profiles.ProfileReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Compare recordings or profiles: did the same work get more costly, and where?",
    footer = {
      "  footfall diff before.data after.data",
      "  footfall diff before.data after.data -o diff.html",
      "  footfall diff --before main-*.data --after branch-*.data --fail-above 2 -o diff.md",
      "  footfall diff old.data new.data --work-before 41200 --work-after 39800"
    })
final class DiffCommand extends Subcommand {
  /** As diff(1) has it, so that a script can tell a broken gate from a closed one. */
  private static final int TROUBLE = 2;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "BEFORE",
      description = "Anything that report reads.")
  @Nullable Path before;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "AFTER",
      description = "The same work, after a change.")
  @Nullable Path after;

  @Option(
      names = "--before",
      arity = "1..*",
      paramLabel = "FILE",
      description = "Repeated earlier runs, which show their own noise.")
  List<Path> earlierRuns = new ArrayList<>();

  @Option(
      names = "--after",
      arity = "1..*",
      paramLabel = "FILE",
      description = "Repeated later runs.")
  List<Path> laterRuns = new ArrayList<>();

  @Option(
      names = "--work-before",
      split = ",",
      paramLabel = "N",
      description =
          "Compare by cost for each unit of work: the units, such as requests, of each earlier run, or one number for all.")
  List<Double> workBefore = new ArrayList<>();

  @Option(
      names = "--work-after",
      split = ",",
      paramLabel = "N",
      description = "The same for the later runs.")
  List<Double> workAfter = new ArrayList<>();

  @Option(
      names = "--by-share",
      description =
          "Compare shares, for unknown amounts of work (default: for recordings of a part of a run).")
  boolean byShare;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "top, markdown, folded or html (default: by the extension of -o, else top).")
  @Nullable DiffFormat format;

  @Mixin OutputFlag output = new OutputFlag();

  @Option(
      names = "--fail-above",
      paramLabel = "PERCENT",
      description =
          "Exit with 1 if the whole cost really grew by more than PERCENT, and with 2 on any trouble or if the runs cannot be judged.")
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
    ProfileReader reader =
        stacks
            .applyTo(filters.applyTo(new ProfileReader()::select))
            .sources(sources.places())
            .threads(sources.threads.count())
            .normalize(!noNormalize);
    List<Path> earlier = runs(before, earlierRuns);
    List<Path> later = runs(after, laterRuns);
    chooseBasis(reader, earlier.size(), later.size());
    ProfileComparison comparison = reader.compare(earlier, later);
    DiffFormat chosen = output.format(format, DiffFormat::forFile, DiffFormat.TOP);
    try {
      writeResult(console, output.file, chosen, comparison::write, comparison::write);
    } catch (Console.ClosedPipe e) {
      // A gate must not open because someone read only the head of its table.
    }
    return failAbove == null ? Main.DONE : gate(comparison, limit, console);
  }

  @Override
  int failureStatus() {
    return failAbove == null ? Main.FAILED : TROUBLE;
  }

  private int gate(ProfileComparison comparison, double limit, Console console) {
    if (comparison.whyNotJudged().isPresent()) {
      console.error(comparison.verdict());
      return TROUBLE;
    }
    if (comparison.realGrowth() <= limit) {
      return Main.DONE;
    }
    console.error("above --fail-above " + failAbove + ": " + comparison.verdict());
    return Main.FAILED;
  }

  private List<Path> runs(@Nullable Path single, List<Path> repeated) {
    boolean areRepeated = !earlierRuns.isEmpty() || !laterRuns.isEmpty();
    if (areRepeated ? single != null || repeated.isEmpty() : single == null) {
      throw new UsageException(
          "give either BEFORE and AFTER, or --before FILE... and --after FILE...");
    }
    return single == null ? repeated : List.of(single);
  }

  private void chooseBasis(ProfileReader reader, int earlier, int later) {
    if (byShare) {
      if (noNormalize || !workBefore.isEmpty() || !workAfter.isEmpty()) {
        throw new UsageException("--by-share goes with neither --no-normalize nor amounts of work");
      }
      reader.byShare();
    } else if (!workBefore.isEmpty() || !workAfter.isEmpty()) {
      reader.work(
          units("--work-before", workBefore, earlier), units("--work-after", workAfter, later));
    }
  }

  private static List<Double> units(String flag, List<Double> work, int runs) {
    if ((work.size() != 1 && work.size() != runs)
        || !work.stream().allMatch(units -> units > 0 && Double.isFinite(units))) {
      throw new UsageException(
          flag
              + " needs one number above 0"
              + (runs == 1 ? "" : ", or one for each of the " + runs + " runs"));
    }
    return work;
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
