package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A recording of a JVM: the journal of its code, and the stacks that are unwound through it. */
final class JavaTarget implements EventTarget {
  @Override
  public void makeSeeds(Seeds seeds) {
    List.of("java-1", "java-2").forEach(seeds::addStored);
    seeds.optional(
        "recordings of a JVM",
        () -> {
          seeds.compileJava("jit/HotLine.java");
          List<Object> command = List.of(Seeds.JAVA, "-cp", seeds.file("."), "HotLine");
          seeds.record("outlines", List.of("-F", "50"), command);
          seeds.record("copies", List.of("-F", "200", "--call-graph", "dwarf,2048"), command);
        });
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    List<Object> symbols = symbolOptions(workspace);
    return List.of(
        Command.of("report", input, "--format", "folded", "--lines", symbols),
        Command.of("script", input, "--inline", symbols),
        Command.of("annotate", input, symbols));
  }
}
