package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code perf script} prints: names for reports, and addresses and branches for PGO. */
final class ScriptTarget implements EventTarget {
  private static final int LINES = 24;

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Path program = seeds.keep(seeds.example("recording/wordcount"));
    Files.write(seeds.seed("branches"), head(seeds.example("recording/branches.txt"), 4));
    Path branches = seeds.file("branches.data");
    MadeUpRecordings.branches(branches);
    Path example = seeds.example("recording/perf.data");
    List<Object> symbols = List.of("--symbol-dir", program.getParent());
    print(seeds, "stacks", example, "--inline", "-F", "+srcline", symbols);
    print(seeds, "flat", example, "-G", "--show-mmap-events", "--show-task-events", symbols);
    print(seeds, "chains", branches, "--show-mmap-events", "-F", "ip,brstack", symbols);
    print(
        seeds,
        "header",
        branches,
        "--header",
        "--show-mmap-events",
        "-F",
        "+pid,+brstack",
        symbols);
    seeds.optional(
        "data accesses",
        () -> Files.write(seeds.seed("data"), head(seeds.shared("cases/vtables/shapes.dap"), 4)));
  }

  private static void print(Seeds seeds, String name, Object... options) throws IOException {
    seeds.footfall("script", List.of(options), "-o", seeds.file(name));
    Files.write(seeds.seed(name), head(seeds.file(name), LINES));
  }

  private static List<String> head(Path file, int count) throws IOException {
    List<String> lines = Files.readAllLines(file);
    return lines.subList(0, Math.min(count, lines.size()));
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    List<Object> symbols = workspace.symbolOptions();
    List<Object> pgo = List.of("pgo", "--binary", workspace.file("wordcount"), "-o", "-");
    return List.of(
        Command.of("report", input, "--format", "firefox", "--lines", symbols),
        Command.of("report", input, "--format", "html", symbols),
        Command.of(pgo, input),
        Command.of(pgo, input, "--format", "bolt"),
        Command.of(pgo, workspace.file("branches.data"), "--data-access", input));
  }
}
