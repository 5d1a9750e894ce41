package dev.footfall.cli;

import dev.footfall.SortKey;
import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileFormat;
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
    name = "report",
    description = "Show where the time went: a table, a tree, a flame graph or a profile file.",
    footer = {
      "  footfall report perf.data -o profile.html",
      "  footfall report --sort line --focus parse",
      "  footfall report a.data b.data --format folded --comm server"
    })
final class ReportCommand extends Subcommand {
  static final int TERMINAL_ROWS = 40;

  @Parameters(
      paramLabel = "INPUT",
      description =
          "Recordings, packs, perf script text, folded stacks or pprof profiles to merge; - is standard input (default: perf.data).")
  List<Path> inputs = new ArrayList<>();

  @Option(
      names = {"-i", "--input"},
      hidden = true)
  List<Path> perfInputs = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "top, tree, folded, html, pprof or firefox (default: by the extension of -o, else top).")
  @Nullable ProfileFormat format;

  @Mixin OutputFlag output = new OutputFlag();

  @Option(
      names = {"-s", "--sort"},
      split = ",",
      paramLabel = "KEY",
      description = "The columns of top: command, thread, file, function, line, cgroup, container.")
  List<String> sort = new ArrayList<>();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Show N rows of top; 0 is all (default: 40 on a terminal, else all).")
  @Nullable Integer limit;

  @Option(
      names = "--percent-limit",
      paramLabel = "PERCENT",
      description = "Hide rows with a smaller total (default: 0.5 in tree, 0 in top).")
  @Nullable Double percentLimit;

  @Mixin ViewerFlags viewer = new ViewerFlags();
  @Mixin StackFlags stacks = new StackFlags();
  @Mixin FilterFlags filters = new FilterFlags();
  @Mixin NamingFlags sources = new NamingFlags();

  @Override
  int run(Console console) {
    inputs.addAll(perfInputs);
    if (inputs.isEmpty()) {
      inputs.add(SourceFlags.DEFAULT_INPUT);
    }
    ProfileFormat chosen = output.format(format, ProfileFormat::forFile, ProfileFormat.TOP);
    boolean onTerminal = isStandardOutput(output.file) && console.isOutputTerminal();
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
    Profile profile = percentLimit == null ? whole : whole.percentLimit(percentLimit);
    writeResult(console, output.file, chosen, profile::write, profile::write);
    return Main.DONE;
  }

  private int maxRows(boolean onTerminal) {
    if (limit == null) {
      return onTerminal ? TERMINAL_ROWS : Integer.MAX_VALUE;
    }
    if (limit < 0) {
      throw new UsageException("--limit cannot be negative");
    }
    return limit == 0 ? Integer.MAX_VALUE : limit;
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
