package dev.footfall.cli;

import dev.footfall.SortKey;
import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileFormat;
import dev.footfall.profiles.ProfileReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class ReportCommand extends Subcommand {
  static final int TERMINAL_ROWS = 40;

  private final List<Path> inputs =
      operands(
          Path.class,
          "INPUT",
          "Recordings, packs, merges, perf script text, folded stacks, pprof, JFR, V8 or gperftools profiles; - is standard input (default: perf.data).");

  private final List<Path> perfInputs = option("-i", "--input").list(Path.class);

  private final Flag<@Nullable ProfileFormat> format =
      option("--format")
          .label("FORMAT")
          .help(
              "top, tree, folded, html, pprof or firefox (default: by the extension of -o, else top).")
          .value(ProfileFormat.class);

  private final OutputFlag output = include(new OutputFlag());

  private final List<String> sort =
      option("-s", "--sort")
          .label("KEY")
          .splitAtCommas()
          .help("The columns of top: command, thread, file, function, line, cgroup, container.")
          .list(String.class);

  private final Flag<@Nullable Integer> limit =
      option("--limit")
          .label("N")
          .help("Show N rows of top; 0 is all (default: 40 on a terminal, else all).")
          .value(Integer.class);

  private final Flag<@Nullable Double> percentLimit =
      option("--percent-limit")
          .label("PERCENT")
          .help("Hide rows with a smaller total (default: 0.5 in tree, 0 in top).")
          .value(Double.class);

  private final ViewerFlags viewer = include(new ViewerFlags());
  private final StackFlags stacks = include(new StackFlags());
  private final FilterFlags filters = include(new FilterFlags());
  private final NamingFlags sources = include(new NamingFlags());

  ReportCommand() {
    super("report", "Show where the time went: a table, a tree, a flame graph or a profile file.");
    examples(
        "  footfall report perf.data -o profile.html",
        "  footfall report --sort line --focus parse",
        "  footfall report a.data b.data --format folded --comm server");
  }

  @Override
  int run(Console console) {
    inputs.addAll(perfInputs);
    if (inputs.isEmpty()) {
      inputs.add(SourceFlags.DEFAULT_INPUT);
    }
    ProfileFormat chosen = output.format(format.get(), ProfileFormat::forFile, ProfileFormat.TOP);
    boolean onTerminal = isStandardOutput(output.file.get()) && console.isOutputTerminal();
    if (onTerminal && chosen == ProfileFormat.PPROF) {
      throw new UsageException("pprof is a binary format; give -o FILE");
    }
    boolean isTable = chosen == ProfileFormat.TOP;
    warnUnless(isTable, "without --format top", "--sort", "--limit");
    warnUnless(
        isTable || chosen == ProfileFormat.TREE, "without --format top or tree", "--percent-limit");
    ProfileReader reader = new ProfileReader();
    if (!sort.isEmpty()) {
      reader.sort(sortKeys());
    }
    int rows = maxRows(onTerminal);
    stacks
        .applyTo(filters.applyTo(reader::select))
        .sources(sources.places())
        .threads(sources.threads.count());
    viewer.applyTo(reader, chosen, this);
    Profile whole = reader.read(inputs).limit(rows);
    Profile profile = percentLimit.get() == null ? whole : whole.percentLimit(percentLimit.get());
    writeResult(console, output.file.get(), chosen, profile::write, profile::write);
    return Main.DONE;
  }

  private int maxRows(boolean onTerminal) {
    if (limit.get() == null) {
      return onTerminal ? TERMINAL_ROWS : Integer.MAX_VALUE;
    }
    if (limit.get() < 0) {
      throw new UsageException("--limit cannot be negative");
    }
    return limit.get() == 0 ? Integer.MAX_VALUE : limit.get();
  }

  private List<SortKey> sortKeys() {
    List<SortKey> keys = new ArrayList<>();
    for (String name : sort) {
      SortKey key = sortKeyNamed(name.strip());
      if (key == null) {
        throw new UsageException(
            "--sort: '" + name + "' is not one of " + List.of(SortKey.values()));
      }
      keys.add(key);
    }
    return keys;
  }

  /** By our name for it or perf's. */
  private static @Nullable SortKey sortKeyNamed(String name) {
    return switch (name) {
      case "command", "comm" -> SortKey.COMMAND;
      case "thread", "tid", "pid" -> SortKey.THREAD;
      case "file", "dso" -> SortKey.FILE;
      case "function", "symbol", "sym" -> SortKey.FUNCTION;
      case "line", "srcline" -> SortKey.LINE;
      case "cgroup" -> SortKey.CGROUP;
      case "container" -> SortKey.CONTAINER;
      default -> null;
    };
  }
}
