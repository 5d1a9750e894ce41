package dev.footfall.fuzz;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Binaries with pseudo-probes, and the profiles that are made of them. */
final class PseudoProbeTarget implements Target {
  private static final String CLANG = "clang-19 -g1 -fpseudo-probe-for-profiling -DLIBRARY";
  private static final String SOURCE = "pgo/contexts.c";

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Path plain = Programs.addOptional(seeds, CLANG, SOURCE);
    seeds.optional(CLANG, () -> sampleEntries(plain, seeds.file("perf.data")));
    Programs.addOptional(seeds, CLANG + " -mllvm -enable-fs-discriminator", SOURCE);
  }

  @Override
  public String fileName(Workspace workspace) {
    return Programs.NAME;
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    List<Object> pgo = List.of("pgo", workspace.file("perf.data"), "--binary", input);
    // With no format, it is chosen by the compiler that the binary names.
    return List.of(
        Command.of(pgo, "--format", "llvm", "-o", "-", "--fill-zero-for-all-funcs"),
        Command.of(pgo, "-o", workspace.output("profile")));
  }

  /** Samples between instructions would have the binary refused before its probes are read. */
  static void sampleEntries(Path program, Path recording) {
    Binary binary = new BinaryLocator(SymbolPaths.DEFAULT, new Diagnostics()).open(program, null);
    long[] offsets =
        binary.functions().stream().mapToLong(each -> binary.fileOffset(each.address())).toArray();
    Sweep.write(recording, offsets, "/" + Programs.NAME);
  }
}
