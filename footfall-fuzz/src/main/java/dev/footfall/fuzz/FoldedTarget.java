package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Folded stacks. */
final class FoldedTarget implements EventTarget {
  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    List<Object> report = Reports.ofExample(seeds, "folded");
    seeds.footfall(report, "-o", seeds.seed("plain"));
    seeds.footfall(report, "--lines", "-o", seeds.seed("lines"));
    seeds.footfall(report, "-o", seeds.file("other"));
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    return Reports.of(input, workspace.file("other"));
  }
}
