package dev.footfall.cli;

import dev.footfall.internal.analysis.pgo.CountsBase;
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
      names = {
        "--extbinary-write-vtable-type-prof",
        "--ignore-stack-samples",
        "--use-dwarf-correlation",
        "--kernel"
      },
      hidden = true)
  boolean[] implied = {};

  CountsBase base(CountsBase unlessTold) {
    if (useOffset == null) {
      return unlessTold;
    }
    return switch (useOffset) {
      case "true", "1" -> CountsBase.OFFSETS;
      case "false", "0" -> CountsBase.LINK_TIME;
      default -> throw new UsageException("--use-offset takes true or false");
    };
  }

  boolean writesOffsets() {
    return base(skipSymbolization ? CountsBase.OFFSETS : CountsBase.LINK_TIME)
        == CountsBase.OFFSETS;
  }
}
