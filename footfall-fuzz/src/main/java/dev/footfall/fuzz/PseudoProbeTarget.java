package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Binaries with pseudo-probes, and the profiles that are made of them. */
final class PseudoProbeTarget implements Target {
  private static final String CLANG = "clang-19 -g1 -fpseudo-probe-for-profiling -DLIBRARY";
  private static final String SOURCE = "pgo/contexts.c";

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Programs.record(seeds, "/" + Programs.NAME);
    Programs.addOptional(seeds, CLANG, SOURCE);
    Programs.addOptional(seeds, CLANG + " -mllvm -enable-fs-discriminator", SOURCE);
  }

  @Override
  public String fileName(Workspace workspace) {
    return Programs.NAME;
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    List<Object> pgo = List.of("pgo", workspace.file("perf.data"), "--binary", input, "-o", "-");
    return List.of(Command.of(pgo, "--format", "llvm", "--fill-zero-for-all-funcs"));
  }
}
