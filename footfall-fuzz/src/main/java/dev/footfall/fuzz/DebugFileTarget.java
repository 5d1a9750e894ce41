package dev.footfall.fuzz;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The file that holds a sound binary's DWARF: a debug file, a .dwo, a .dwp, or what dwz made. Each
 * of several programs looks for it under one name, and takes it if it is its own.
 */
final class DebugFileTarget implements Target {
  private static final String NAME = "packaged.dwp";
  private static final List<String> PROGRAMS = List.of("linked", "shrunk", "split", "packaged");

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Programs.record(seeds, PROGRAMS.stream().map("/"::concat).toArray(String[]::new));
    seeds.optional("a debug file", () -> addLinked(seeds));
    seeds.optional("dwz", () -> addShared(seeds));
    seeds.optional(".dwo", () -> addSplit(seeds));
    seeds.optional(".dwp", () -> addPackaged(seeds));
  }

  @Override
  public String fileName(Workspace workspace) {
    return NAME;
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    List<Command> commands = Programs.readers(input, workspace);
    List<Object> recording = Programs.recording(input, workspace);
    commands.add(Command.of("pack", recording, "-o", workspace.output("pack")).mustSucceed());
    for (Path program : programs(workspace)) {
      List<Object> options = List.of("--symbol-dir", input.resolveSibling(""), "--print");
      commands.add(Command.of("probe", program, DwarfTarget.SPECS.getFirst(), options));
    }
    return commands;
  }

  @Override
  public void fuzz(byte[] data, Workspace workspace) throws IOException {
    Path directory = workspace.writeInput(NAME, data).resolveSibling("");
    SymbolPaths paths = new SymbolPaths(null, List.of(directory));
    for (Path program : programs(workspace)) {
      DwarfTarget.read(new BinaryLocator(paths, Map.of(), new Diagnostics()).open(program, null));
    }
  }

  private static List<Path> programs(Workspace workspace) {
    return PROGRAMS.stream().map(workspace::file).filter(Files::exists).toList();
  }

  private static void addLinked(Seeds seeds) throws IOException {
    Path linked = Programs.build(seeds, seeds.file("linked"), "gcc -g", DwarfTarget.VALUES);
    seeds.run("objcopy", "--only-keep-debug", linked, NAME);
    seeds.run("objcopy", "-g", "--add-gnu-debuglink=" + NAME, linked);
    Files.move(seeds.file(NAME), seeds.seed("debug"));
  }

  private static void addShared(Seeds seeds) throws IOException {
    Path program = Programs.build(seeds, seeds.file("shrunk"), "gcc -g", DwarfTarget.VALUES);
    Path twin = Files.copy(program, seeds.file("twin"));
    seeds.run("dwz", "-m", seeds.seed("shared"), "-M", NAME, program, twin);
  }

  private static void addSplit(Seeds seeds) throws IOException {
    String command = "clang-19 -gdwarf-4 -gsplit-dwarf -Xclang -split-dwarf-file -Xclang " + NAME;
    Programs.build(seeds, seeds.file("split"), command, DwarfTarget.VALUES);
    Files.move(seeds.file("split-values.dwo"), seeds.seed("dwo"));
  }

  private static void addPackaged(Seeds seeds) throws IOException {
    Programs.build(seeds, seeds.file("packaged"), "clang-19 -g -gsplit-dwarf", DwarfTarget.VALUES);
    seeds.run("llvm-dwp-19", "packaged-values.dwo", "-o", seeds.seed("dwp"));
    Files.delete(seeds.file("packaged-values.dwo"));
  }
}
