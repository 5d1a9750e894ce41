package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A recording with a table of frames that a runtime named. */
final class NamedFramesTarget implements EventTarget {
  @Override
  public void makeSeeds(Seeds seeds) {
    seeds.addStored("frames-1");
    List<String> slowly = List.of("-F", "50");
    seeds.optional(
        "a recording of Python",
        () -> seeds.record("python", slowly, "python3", seeds.fixture("python/split.py"), 0.3));
    seeds.optional(
        "a recording of node",
        () -> seeds.record("node", slowly, "node", seeds.fixture("jit/sum.js")));
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    List<Object> symbols = symbolOptions(workspace);
    return List.of(
        Command.of("report", input, "--format", "folded", "--lines", symbols),
        Command.of("report", input, "--format", "html", symbols),
        Command.of("script", input, symbols));
  }
}
