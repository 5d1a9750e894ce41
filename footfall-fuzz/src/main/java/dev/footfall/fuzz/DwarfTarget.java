package dev.footfall.fuzz;

import dev.footfall.FootfallException;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A binary's own DWARF: lines, inlined frames, and the locations and types that probes read. */
final class DwarfTarget implements Target {
  static final String VALUES = "probes/values.c";

  /** Each is planned by itself, since one that fails ends a plan. */
  static final List<String> SPECS =
      List.of(
          "visit item->next->inner.name item->high item->grid[1][2] item->ratio text delta total",
          "visit%return $retval",
          "step by",
          "values.c:34 turn",
          "second pair->b more");

  private static final int MOST_BYTES_NAMED = 512;
  private static final int STEP = 5;

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Programs.record(seeds, "/" + Programs.NAME);
    for (String command :
        List.of(
            "gcc -g",
            "gcc -gdwarf-2 -gstrict-dwarf -O0",
            "gcc -gdwarf-3",
            "gcc -gdwarf-4 -flto",
            "gcc -g -gdwarf64",
            "clang-19 -gdwarf-4",
            "clang-19 -gdwarf-5 -ffunction-sections")) {
      Programs.addOptional(seeds, command, VALUES);
    }
    Programs.addOptional(seeds, "gcc -g -m32", "symbols/main.c");
    Programs.addOptional(seeds, "g++ -g", "symbols/shapes.cpp", "symbols/survey.cpp");
    Programs.addOptional(seeds, "aarch64-linux-gnu-gcc -g", "probes/choice.c");
  }

  @Override
  public String fileName(Workspace workspace) {
    return Programs.NAME;
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    List<Command> commands = Programs.readers(input, workspace);
    long[] entries = entries(Files.readAllBytes(input), workspace);
    Path recording = Sweep.write(workspace.output("entries.data"), entries, input.toString());
    commands.add(Command.of("pgo", recording, "--binary", input, "-o", workspace.output("prof")));
    commands.add(Command.of("inspect", input, "--all"));
    commands.add(Command.of("probe", input, SPECS.subList(0, SPECS.size() - 1), "--print"));
    return commands;
  }

  @Override
  public void fuzz(byte[] data, Workspace workspace) {
    read(Programs.open(data, workspace));
  }

  /** Where the functions start in the file. pgo refuses samples that lie inside instructions. */
  private static long[] entries(byte[] data, Workspace workspace) {
    try {
      Binary binary = Programs.open(data, workspace);
      return binary.functions().stream()
          .mapToLong(each -> binary.fileOffset(each.address()))
          .toArray();
    } catch (FootfallException noElfFile) {
      return new long[0];
    }
  }

  static void read(Binary binary) {
    Programs.mustNotThrow(() -> nameEverything(binary));
    SPECS.forEach(spec -> Programs.plan(binary, spec, new PlanOptions(false, false, false)));
  }

  private static void nameEverything(Binary binary) {
    for (Symbol function : binary.functions()) {
      for (int offset = 0; offset < Math.min(function.size(), MOST_BYTES_NAMED); offset += STEP) {
        binary.frames(function.address() + offset);
      }
    }
    Dwarf dwarf = binary.dwarf();
    if (dwarf != null) {
      dwarf.functions();
      dwarf.openRelatedFiles();
    }
  }
}
