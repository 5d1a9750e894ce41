package dev.footfall.cli;

import dev.footfall.pgo.PgoReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** llvm-profgen's options, so that a build script changes by one word. */
final class ProfgenFlags {
  @Option(
      names = {"--perfdata", "--perfscript", "--pd", "--ps", "-i", "--input"},
      hidden = true)
  List<Path> samples = new ArrayList<>();

  @Option(
      names = {"--unsymbolized-profile", "--up"},
      hidden = true)
  List<Path> counts = new ArrayList<>();

  @Option(names = "--skip-symbolization", hidden = true)
  boolean skipSymbolization;

  @Option(names = "--use-offset", hidden = true, arity = "0..1", fallbackValue = "true")
  @Nullable String useOffset;

  /** These ask for what footfall does anyway. */
  @Option(
      names = {"--extbinary-write-vtable-type-prof", "--kernel"},
      hidden = true)
  boolean[] implied = {};

  void applyTo(PgoReader reader) {
    if (useOffset == null) {
      reader.writeOffsets(skipSymbolization);
      return;
    }
    boolean offsets =
        switch (useOffset) {
          case "true", "1" -> true;
          case "false", "0" -> false;
          default -> throw new UsageException("--use-offset takes true or false");
        };
    reader.readOffsets(offsets).writeOffsets(offsets);
  }
}
