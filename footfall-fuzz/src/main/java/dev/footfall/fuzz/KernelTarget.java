package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One of the files that a trace of the kernel is read with, while the others are sound. */
record KernelTarget(Part part) implements Target {
  /** Each with its place in the directory that {@code perf record --kcore} makes. */
  enum Part {
    /** With the kernel's changes to its code, and {@code sched_switch} for context switches. */
    RECORDING("data"),
    /** It is also given as a vmlinux, which lists the instructions that may be rewritten. */
    CODE("kcore_dir/kcore"),
    SYMBOLS("kcore_dir/kallsyms");

    private final String path;

    Part(String path) {
      this.path = path;
    }
  }

  private static final long TEXT = MadeUpKernel.TEXT;

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    MadeUpKernel.trace(seeds.file(Part.RECORDING.name()));
    Files.writeString(seeds.file(Part.SYMBOLS.name()), MadeUpKernel.SYMBOLS);
    seeds.optional(
        "a kernel",
        () -> {
          Files.writeString(seeds.file("kernel.s"), MadeUpKernel.SOURCE);
          seeds.run(
              List.of("gcc", "-nostdlib", "-static", "-e", "keyed", "kernel.s", "-o", Part.CODE),
              "-Wl,-n,--build-id=0x%s,-Ttext=0x%x".formatted(MadeUpKernel.BUILD_ID, TEXT));
          seeds.add(seeds.file(part.name()));
        });
  }

  @Override
  public String fileName(Workspace workspace) {
    return "vmlinux";
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    Path directory = workspace.output("perf.data");
    Files.createDirectories(directory.resolve("kcore_dir"));
    for (Part each : Part.values()) {
      Path source = each == part ? input : workspace.file(each.name());
      Workspace.backdate(Files.copy(source, directory.resolve(each.path)));
    }
    List<Object> whole = List.of(Workspace.backdate(directory), workspace.symbolOptions());
    List<Object> alone = List.of(directory.resolve("data"), workspace.symbolOptions());
    return List.of(
        Command.of("trace", whole, "--format", "instructions", "--timestamps"),
        Command.of("trace", whole, "--format", "perfetto"),
        Command.of("trace", alone, "--elf", directory.resolve(Part.CODE.path)),
        Command.of("report", whole, "--format", "folded"),
        Command.of("annotate", whole, "keyed"));
  }
}
