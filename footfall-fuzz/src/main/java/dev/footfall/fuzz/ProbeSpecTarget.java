package dev.footfall.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A probe's spec, which is planned against a sound binary and never given to the kernel. */
final class ProbeSpecTarget implements Target {
  private static final List<String> MORE_SPECS =
      List.of(
          "n=many a g:x32 $arg7 $stack1 $stack $comm",
          "visit size=+8(+0x10(%di)):u32 %esi r8d -u4(%sp):b4@8/32 \\42 @0x1000:u8[16] @+16",
          "visit *item->label item->inner.tag:s16 text:string item->bits:f64",
          "visit+0x0",
          "spin+2",
          "0x500",
          "sp?n",
          "u*%return",
          "app:round arg2:string",
          "%sdt_app:r*",
          "ns::W::run(long) x",
          "ver@V1",
          "ifn",
          "usdt:t:tick",
          "AllocationProbePoint");

  private final List<Binary> binaries = new ArrayList<>();

  @Override
  public void makeSeeds(Seeds seeds) {
    seeds.optional("specs", () -> addSpecs(seeds));
  }

  private static void addSpecs(Seeds seeds) throws IOException {
    Path script = seeds.keep(seeds.fixture("probes/library.map")).getFileName();
    String command = "gcc -g -Wl,--version-script=" + script;
    Programs.build(seeds, seeds.file(Programs.NAME), command, DwarfTarget.VALUES);
    Programs.build(seeds, seeds.file("library"), command, "probes/library.cc");
    List<String> specs = new ArrayList<>(DwarfTarget.SPECS);
    specs.addAll(MORE_SPECS);
    for (int i = 0; i < specs.size(); i++) {
      Files.writeString(seeds.seed("spec-" + i), specs.get(i));
    }
  }

  /** A word that starts with a dash is an option, and one with an at sign may name a file. */
  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    String spec = " " + new String(Files.readAllBytes(input), UTF_8);
    return List.of(Command.of("probe", "--print", workspace.file(Programs.NAME), spec));
  }

  @Override
  public void fuzz(byte[] data, Workspace workspace) {
    if (binaries.isEmpty()) {
      BinaryLocator locator = new BinaryLocator(SymbolPaths.DEFAULT, Map.of(), new Diagnostics());
      for (Path file : List.of(workspace.file(Programs.NAME), workspace.file("library"))) {
        binaries.add(locator.open(file, null));
      }
    }
    int bits = data.length;
    PlanOptions options = new PlanOptions((bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0);
    binaries.forEach(binary -> Programs.plan(binary, new String(data, UTF_8), options));
  }
}
