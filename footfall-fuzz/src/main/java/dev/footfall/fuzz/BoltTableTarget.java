package dev.footfall.fuzz;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A program that BOLT rewrote, with its table of old addresses. */
final class BoltTableTarget implements Target {
  @Override
  public void makeSeeds(Seeds seeds) {
    seeds.optional("a rewritten program", () -> rewrite(seeds));
  }

  private static void rewrite(Seeds seeds) throws IOException {
    Path original = seeds.file("original");
    Path profile = Files.writeString(seeds.file("fdata"), "no_lbr\n1 stir 0 100\n");
    Path rewritten = seeds.seed("rewritten");
    seeds.run("gcc", "-O2", "-Wl,--emit-relocs", seeds.fixture("pgo/hot.c"), "-o", original);
    seeds.run(
        List.of("llvm-bolt-19", original, "-o", rewritten, "-data", profile, "--enable-bat"),
        List.of("-split-functions", "--no-huge-pages"));
    BinaryLocator locator = new BinaryLocator(SymbolPaths.DEFAULT, Map.of(), new Diagnostics());
    long start = locator.open(rewritten, null).addressOf("stir");
    Files.writeString(
        seeds.file("counts"), "1\n%x-%x:9\n1\n1->%x:9\n".formatted(start, start + 32, start));
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    return List.of(
        Command.of("pgo", workspace.file("counts"), "--binary", input, "--format", "bolt"));
  }
}
