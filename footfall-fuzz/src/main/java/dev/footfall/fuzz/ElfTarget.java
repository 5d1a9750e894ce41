package dev.footfall.fuzz;

import dev.footfall.inspect.Syntax;
import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.Disassembler;
import dev.footfall.internal.analysis.code.FileCatalogs;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.internal.symbols.Binary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** ELF files: symbols, notes, relocations and compressed sections, and the code in them. */
final class ElfTarget implements Target {
  private static final String BRANCHES = "inspect/branches.c";
  private static final String ARM = "aarch64-linux-gnu-gcc";
  private static final List<String> SPECS =
      List.of("main%return", "ifn", "ver@V1", "usdt:tick", "AllocationProbePoint");

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Programs.record(seeds, "/" + Programs.NAME);
    Path plain = Programs.addOptional(seeds, "gcc", BRANCHES);
    Programs.addOptional(seeds, "clang-19 -Os", BRANCHES);
    Programs.addOptional(seeds, ARM, BRANCHES);
    Programs.addOptional(seeds, ARM, "probes/choice.c");
    Programs.addOptional(seeds, ARM, "probes/dart-arm64.s");
    Programs.addOptional(seeds, "gcc -m32", "symbols/main.c");
    Programs.addOptional(seeds, "gcc -c", "symbols/main.c");
    Programs.addOptional(seeds, "gcc -g -gz=zlib", "symbols/main.c");
    Programs.addOptional(seeds, "gcc -g -gz=zlib-gnu", "symbols/main.c");
    Programs.addOptional(seeds, "gcc -g -Wl,--compress-debug-sections=zstd", "symbols/main.c");
    Programs.addOptional(seeds, "g++", "inspect/pads.cpp");
    seeds.optional("symbol versions", () -> addVersioned(seeds));
    seeds.optional("MiniDebugInfo", () -> addMiniDebugInfo(seeds));
    seeds.optional(
        "a file without sections",
        () -> seeds.run("llvm-objcopy-19", "--strip-sections", plain, seeds.seed("bare")));
  }

  @Override
  public String fileName(Workspace workspace) {
    return Programs.NAME;
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    List<Command> commands = Programs.readers(input, workspace);
    commands.add(Command.of("inspect", input, "--all"));
    commands.add(Command.of("inspect", input, "main", "--format", "dot"));
    commands.add(Command.of("probe", input, "main", "main%return", "--print"));
    return commands;
  }

  @Override
  public void fuzz(byte[] data, Workspace workspace) {
    Binary binary = Programs.open(data, workspace);
    Programs.mustNotThrow(() -> {
      binary.functionsWithAliases().forEach(function -> binary.frames(function.address()));
      binary.dataAt(0); // reads all the data symbols
      binary.addressOf("main");
    });
    Diagnostics diagnostics = new Diagnostics();
    List<Candidate> functions = FileCatalogs.of(binary, diagnostics).wholeFunctions();
    new Disassembler(Syntax.ATT, null, diagnostics)
        .listAll(functions, 1)
        .forEach((listing, _) -> listing, _ -> {});
    SPECS.forEach(spec -> Programs.plan(binary, spec, new PlanOptions(false, false, true)));
  }

  static void addVersioned(Seeds seeds) throws IOException {
    Path script = seeds.keep(seeds.fixture("probes/library.map")).getFileName();
    String command = "g++ -Wl,--version-script=" + script;
    Programs.build(seeds, seeds.seed("versioned"), command, "probes/library.cc");
  }

  private static void addMiniDebugInfo(Seeds seeds) throws IOException {
    Path program = Programs.build(seeds, seeds.file("whole"), "gcc", "symbols/main.c");
    seeds.run("objcopy", "--only-keep-debug", program, "mini");
    seeds.run("xz", "--check=none", "mini");
    seeds.run(
        "objcopy", "-S", "--add-section", ".gnu_debugdata=mini.xz", program, seeds.seed("mini"));
  }
}
