package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A recording of a JVM: the journal of its code, and the stacks that are unwound through it. */
final class JavaTarget implements EventTarget {
  @Override
  public void makeSeeds(Seeds seeds) {
    Path jdk = Path.of(System.getProperty("java.home"), "bin");
    seeds.optional(
        "a recording of a JVM",
        () -> {
          seeds.run(jdk.resolve("javac"), "-d", ".", seeds.fixture("jit/HotLine.java"));
          seeds.footfall(
              List.of("record", "-F", "200", "--call-graph", "dwarf,2048"),
              List.of("-o", seeds.seed("java"), "--", jdk.resolve("java")),
              List.of("-cp", seeds.file("."), "HotLine"));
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
