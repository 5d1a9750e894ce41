package dev.footfall.internal.symbols;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;

/** Builds the programs under {@code fixtures/symbols}. */
final class Programs {
  private Programs() {}

  /** {@code command} is a compiler and its options. A C++ compiler builds the C++ program. */
  static Path build(Path directory, String command) {
    List<String> words = List.of(command.split(" ", -1));
    String compiler = words.getFirst();
    List<Path> sources =
        compiler.contains("++")
            ? List.of(source("shapes.cpp"), source("survey.cpp"))
            : List.of(source("main.c"), source("digest.c"));
    Path program = directory.resolve("program");
    List<String> options = words.subList(1, words.size());
    Run.output(directory, Tools.require(compiler), "-O2", options, sources, "-o", program);
    return program;
  }

  static Path source(String name) {
    return Project.fixture("symbols/" + name);
  }

  static void objcopy(Path file, Object... options) {
    Run.output(file.getParent(), Tools.require("objcopy"), List.of(options), file);
  }

  /** Copies a program's debug information to {@code target}. */
  static Path keepDebug(Path program, Path target) {
    Run.output(program.getParent(), Tools.require("objcopy"), "--only-keep-debug", program, target);
    return target;
  }

  static Binary open(Path file, Diagnostics diagnostics) {
    return new BinaryLocator(SymbolPaths.DEFAULT, diagnostics).open(file, null);
  }

  static Symbol function(Binary binary, String name) {
    return binary.functions().stream()
        .filter(symbol -> symbol.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no function " + name));
  }
}
