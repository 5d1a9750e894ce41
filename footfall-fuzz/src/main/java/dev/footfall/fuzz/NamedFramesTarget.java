package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A recording with a table of frames that a runtime named. */
final class NamedFramesTarget implements EventTarget {
  @Override
  public void makeSeeds(Seeds seeds) {
    seeds.optional(
        "a table of frames",
        () -> seeds.run("cp", seeds.fixture("formats/frames-1.data"), seeds.seed("frames")));
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    return List.of(
        Command.of("report", input, "--format", "folded", "--lines"), Command.of("script", input));
  }
}
