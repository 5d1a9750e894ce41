package dev.footfall.fuzz;

import dev.footfall.internal.bytes.ByteSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** JFR recordings of the JDK and of async-profiler. */
final class JfrTarget implements ImportedTarget {
  private static final String TOOLS =
      System.getenv().getOrDefault("FOOTFALL_TOOLS", "/opt/footfall-tools");

  @Override
  public void makeSeeds(Seeds seeds) {
    seeds.optional(
        "the JDK's recording",
        () -> {
          seeds.compileJava("jfr/Busy.java");
          String events =
              "+jdk.ExecutionSample#enabled=true,+jdk.ExecutionSample#period=20ms,"
                  + "+jdk.ObjectAllocationSample#enabled=true,+jdk.JavaMonitorEnter#enabled=true";
          run(seeds, "-XX:StartFlightRecording=settings=none," + events + ",filename=", "jdk");
        });
    String agent = "-agentpath:" + TOOLS + "/async-profiler/libasyncProfiler.so=start,jfr,";
    seeds.optional(
        "async-profiler's recordings",
        () -> {
          run(seeds, agent + "event=itimer,interval=30ms,alloc=10m,lock,file=", "async");
          run(seeds, agent + "event=wall,interval=100ms,file=", "wall");
          byte[] chunk = Files.readAllBytes(seeds.seed("wall"));
          Files.write(seeds.seed("two-chunks"), new ByteSink().bytes(chunk).bytes(chunk).toArray());
        });
  }

  private static void run(Seeds seeds, String option, String name) throws IOException {
    seeds.run(Seeds.JAVA, option + seeds.seed(name), "-cp", ".", "Busy");
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    List<Command> commands = new ArrayList<>(ImportedTarget.super.commands(input, workspace));
    commands.add(Command.of("report", input, "-e", "alloc", "--lines", "--format", "folded"));
    return commands;
  }
}
