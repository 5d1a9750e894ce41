package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What our recorder adds to perf.data: wall time, allocations, cgroups, notes, clocks and more. */
final class OwnRecordsTarget implements EventTarget {
  private static final List<String> SAMPLES =
      List.of(
          "alloc-1", "chains-1", "clocks-1", "jit-1", "machine-1", "notes-1", "probes", "wall-1");

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    for (String program : List.of("chains", "plain", "sample")) {
      seeds.keep(seeds.fixture("formats/" + program));
    }
    SAMPLES.forEach(seeds::addStored);
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    List<Object> symbols = symbolOptions(workspace);
    return List.of(
        Command.of("report", input, "--sort", "container,cgroup,thread,function", symbols),
        Command.of("report", input, "--format", "html", symbols),
        Command.of("report", input, "--format", "firefox", symbols),
        Command.of("script", input, "--header", "--show-mmap-events", symbols),
        Command.of("info", input),
        Command.of("pack", input, "--uncompress", "-o", workspace.output("plain")),
        Command.of("diff", input, input, symbols),
        Command.of("merge", input, "-o", workspace.output("merged"), symbols),
        Command.of("pack", input, "-o", workspace.output("pack"), symbols));
  }
}
