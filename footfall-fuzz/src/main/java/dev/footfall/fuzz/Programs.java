package dev.footfall.fuzz;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the targets that read binaries share. */
final class Programs {
  static final String NAME = "program";

  /** Libraries without start-up code or padding, so that few mutations are wasted. */
  private static final String SMALL =
      "-O2 -fPIC -shared -nostdlib -Wl,--build-id,-z,noseparate-code,-z,norelro,-z,max-page-size=16";

  private Programs() {}

  /** Builds a seed with {@code command}, a compiler and its options, from files under fixtures/. */
  static Path build(Seeds seeds, Path output, String command, String... sources)
      throws IOException {
    List<String> words = List.of(command.split(" ", -1));
    List<Path> files = List.of(sources).stream().map(seeds::fixture).toList();
    List<String> small = List.of(SMALL.split(" ", -1));
    seeds.run(words.getFirst(), small, words.subList(1, words.size()), files, "-o", output);
    return output;
  }

  /** Adds a seed that is named after its command, if the compiler is there. */
  static Path addOptional(Seeds seeds, String command, String... sources) {
    Path seed = seeds.seed((command + " " + sources[0]).replaceAll("[^\\w+]+", "-"));
    seeds.optional(command, () -> build(seeds, seed, command, sources));
    return seed;
  }

  /** Makes the recording that {@link #readers} use. */
  static void record(Seeds seeds, String... programs) {
    Sweep.write(seeds.file("perf.data"), programs);
  }

  /** The commands that read a recording's binaries, which they find beside {@code input}. */
  static List<Command> readers(Path input, Workspace workspace) {
    List<Object> recording = recording(input, workspace);
    List<Command> commands = new ArrayList<>();
    commands.add(Command.of("report", recording, "--format", "html").mustSucceed());
    commands.add(Command.of("annotate", recording, "main"));
    return commands;
  }

  static List<Object> recording(Path input, Workspace workspace) {
    return List.of(
        workspace.file("perf.data"),
        workspace.symbolOptions(),
        "--symbol-dir",
        input.resolveSibling(""));
  }

  static Binary open(byte[] data, Workspace workspace) {
    return new BinaryLocator(SymbolPaths.DEFAULT, Map.of(), new Diagnostics())
        .open(ElfFile.parse(Bytes.of(NAME, data)), workspace.output(NAME));
  }

  /** Plans a probe. Nothing is given to the kernel. */
  static void plan(Binary binary, String spec, PlanOptions options) {
    try {
      Plan plan = Plan.of(binary, List.of(spec), options, new Diagnostics());
      plan.probes().forEach(probe -> probe.definitions(Plan.KEPT_GROUP, NAME));
      plan.explainForOtherTools(new Diagnostics());
    } catch (FootfallException refused) {
      // The next spec may still be planned.
    }
  }

  /** For what must turn damage into a warning, since it would otherwise cost a whole report. */
  static void mustNotThrow(Runnable reader) {
    try {
      reader.run();
    } catch (FootfallException e) {
      throw new IllegalStateException("damage was thrown, and not told", e);
    }
  }
}
