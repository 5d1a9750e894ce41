package dev.footfall.cli;

import dev.footfall.profiles.DiffFormat;
import dev.footfall.profiles.ProfileComparison;
import dev.footfall.profiles.ProfileReader;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class DiffCommand extends Subcommand {
  /** As diff(1) has it, so that a script can tell a broken gate from a closed one. */
  private static final int TROUBLE = 2;

  private final Flag<@Nullable Path> before =
      optionalOperand(Path.class, "BEFORE", "Anything that report reads.");

  private final Flag<@Nullable Path> after =
      optionalOperand(Path.class, "AFTER", "The same work, after a change.");

  private final List<Path> earlierRuns =
      option("--before")
          .label("FILE")
          .arity("1..*")
          .help("Repeated earlier runs, which show their own noise.")
          .list(Path.class);

  private final List<Path> laterRuns =
      option("--after").label("FILE").arity("1..*").help("Repeated later runs.").list(Path.class);

  private final List<Double> workBefore =
      option("--work-before")
          .label("N")
          .splitAtCommas()
          .help(
              "Compare by cost for each unit of work: the units, such as requests, of each earlier run, or one number for all.")
          .list(Double.class);

  private final List<Double> workAfter =
      option("--work-after")
          .label("N")
          .splitAtCommas()
          .help("The same for the later runs.")
          .list(Double.class);

  private final Flag<Boolean> byShare =
      option("--by-share")
          .help(
              "Compare shares, for unknown amounts of work (default: for recordings of a part of a run).")
          .asSwitch();

  private final Flag<@Nullable DiffFormat> format =
      option("--format")
          .label("FORMAT")
          .help("top, markdown, folded or html (default: by the extension of -o, else top).")
          .value(DiffFormat.class);

  private final OutputFlag output = include(new OutputFlag());

  private final Flag<@Nullable String> failAbove =
      option("--fail-above")
          .label("PERCENT")
          .help(
              "Exit with 1 if the whole cost really grew by more than PERCENT, and with 2 on any trouble or if the runs cannot be judged.")
          .value(String.class);

  private final Flag<Boolean> noNormalize =
      option("--no-normalize")
          .help("Compare weights as they are, for equal work on one quiet machine.")
          .asSwitch();

  private final StackFlags stacks = include(new StackFlags());
  private final FilterFlags filters = include(new FilterFlags());
  private final NamingFlags sources = include(new NamingFlags());

  DiffCommand() {
    super("diff", "Compare recordings or profiles: did the same work get more costly, and where?");
    examples(
        "  footfall diff before.data after.data",
        "  footfall diff before.data after.data -o diff.html",
        "  footfall diff --before main-*.data --after branch-*.data --fail-above 2 -o diff.md",
        "  footfall diff old.data new.data --work-before 41200 --work-after 39800");
  }

  @Override
  int run(Console console) {
    double limit = limit();
    ProfileReader reader =
        stacks
            .applyTo(filters.applyTo(new ProfileReader()::select))
            .sources(sources.places())
            .threads(sources.threads.count())
            .normalize(!noNormalize.get());
    List<Path> earlier = runs(before.get(), earlierRuns);
    List<Path> later = runs(after.get(), laterRuns);
    chooseBasis(reader, earlier.size(), later.size());
    ProfileComparison comparison = reader.compare(earlier, later);
    DiffFormat chosen = output.format(format.get(), DiffFormat::forFile, DiffFormat.TOP);
    try {
      writeResult(console, output.file.get(), chosen, comparison::write, comparison::write);
    } catch (Console.ClosedPipe e) {
      // A gate must not open because someone read only the head of its table.
    }
    return failAbove.get() == null ? Main.DONE : gate(comparison, limit, console);
  }

  @Override
  int failureStatus() {
    return failAbove.get() == null ? Main.FAILED : TROUBLE;
  }

  private int gate(ProfileComparison comparison, double limit, Console console) {
    if (comparison.whyNotJudged().isPresent()) {
      console.error(comparison.verdict());
      return TROUBLE;
    }
    if (comparison.realGrowth() <= limit) {
      return Main.DONE;
    }
    console.error("above --fail-above " + failAbove.get() + ": " + comparison.verdict());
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
    if (byShare.get()) {
      if (noNormalize.get() || !workBefore.isEmpty() || !workAfter.isEmpty()) {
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
    if (failAbove.get() == null) {
      return Double.POSITIVE_INFINITY;
    }
    if (!failAbove.get().matches("[0-9]+(\\.[0-9]*)?%?")) {
      throw new UsageException("--fail-above: '" + failAbove.get() + "' is no percentage");
    }
    return Double.parseDouble(failAbove.get().replace("%", ""));
  }
}
