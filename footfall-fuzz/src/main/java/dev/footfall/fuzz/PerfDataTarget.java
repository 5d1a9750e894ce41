package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** perf.data, in each of its forms. */
final class PerfDataTarget implements EventTarget {
  private static final List<String> FROM_THE_CORPUS =
      List.of(
          "branch-4.14",
          "ctx_switch_namespaces-4.14",
          "group_desc-4.14",
          "hybrid_topology",
          "lost_samples-4.4",
          "piped.header_features_aligned-6.12",
          "piped.no_attr_ids-4.14",
          "remmap-3.2",
          "singleprocess-3.8");

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    seeds.keep(seeds.example("recording/wordcount"));
    MadeUpRecordings.branches(seeds.file("branches"));
    seeds.add(seeds.file("branches"));
    MadeUpRecordings.dartAllocations(seeds.seed("dart"));
    Files.write(seeds.seed("big-endian"), MadeUpRecordings.bigEndian());
    seeds.optional("perf's recordings", () -> record(seeds));
    seeds.optional(
        "the public recordings",
        () -> {
          for (String name : FROM_THE_CORPUS) {
            seeds.add(seeds.shared("corpus/perf-data/perf.data." + name));
          }
        });
  }

  private static void record(Seeds seeds) throws IOException {
    // With the host's C library, each input would take as long as reading its DWARF.
    seeds.run("gcc", "-O1", "-g", "-static", seeds.fixture("report/work.c"), "-o", "work");
    List<String> perf = List.of("perf", "record", "-N", "-F", "20");
    List<String> clock = List.of("-e", "cpu-clock:u");
    seeds.run(perf, clock, "-g", "-z", "-o", seeds.seed("zstd"), "./work");
    seeds.run(perf, clock, "--call-graph", "dwarf,512", "-o", seeds.seed("dwarf"), "./work");
    List<String> everything = List.of("-dTW", "-I", "--sample-cpu", "--buildid-mmap", "-g");
    seeds.runInto(
        seeds.seed("pipe"), perf, "-e", "{cpu-clock,page-faults}:Su", everything, "-o-", "./work");
    String tracepoints = "sched:sched_process_exec,kmem:mm_page_alloc";
    seeds.run(perf, "-e", tracepoints, "-o", seeds.seed("tracepoints"), "./work");
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    List<Object> symbols = symbolOptions(workspace);
    Path program = workspace.file("wordcount");
    List<Command> commands =
        new ArrayList<>(Reports.of(input, workspace.file("branches"), symbols));
    commands.add(Command.of("report", input, "--weight", "bytes", "--lines", symbols));
    commands.add(Command.of("info", input));
    commands.add(Command.of("script", input, "--header", "--show-mmap-events", symbols));
    commands.add(Command.of("script", input, "--show-task-events", "--inline", symbols));
    commands.add(Command.of("script", input, "-F", "+brstacksym,+srcline", symbols));
    commands.add(Command.of("annotate", input, symbols));
    commands.add(Command.of("pgo", input, "--binary", program, "-o", "-", symbols));
    commands.add(Command.of("pack", input, "-o", workspace.output("pack"), symbols));
    return commands;
  }
}
