package dev.footfall.fuzz;

import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.internal.symbols.Binary;
import java.nio.file.Path;
import java.util.List;

/** The notes of statically defined probes, and their operands. */
final class UsdtTarget implements Target {
  private static final List<String> SPECS = List.of("usdt:*", "usdt:tick arg1 arg2:string");

  @Override
  public void makeSeeds(Seeds seeds) {
    Programs.addOptional(seeds, "aarch64-linux-gnu-gcc -s", "probes/choice.c");
    seeds.optional("a library", () -> ElfTarget.addVersioned(seeds));
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    return List.of(Command.of("probe", input, SPECS.getFirst(), "--print"));
  }

  @Override
  public void fuzz(byte[] data, Workspace workspace) {
    Binary binary = Programs.open(data, workspace);
    SPECS.forEach(spec -> Programs.plan(binary, spec, new PlanOptions(false, false, false)));
  }
}
