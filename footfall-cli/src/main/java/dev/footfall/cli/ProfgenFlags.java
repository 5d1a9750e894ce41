package dev.footfall.cli;

import dev.footfall.pgo.PgoReader;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** llvm-profgen's options, so that a build script changes by one word. */
final class ProfgenFlags extends FlagGroup {
  final List<Path> samples =
      option("--perfdata", "--perfscript", "--pd", "--ps", "-i", "--input").list(Path.class);

  final List<Path> counts = option("--unsymbolized-profile", "--up").list(Path.class);

  final Flag<Boolean> skipSymbolization = option("--skip-symbolization").asSwitch();

  final Flag<@Nullable String> useOffset = option("--use-offset").bare("true").value(String.class);

  ProfgenFlags() {
    // These ask for what footfall does anyway.
    option("--extbinary-write-vtable-type-prof", "--kernel").arity("0").list(Boolean.class);
  }

  void applyTo(PgoReader reader) {
    if (useOffset.get() == null) {
      reader.writeOffsets(skipSymbolization.get());
      return;
    }
    boolean offsets =
        switch (useOffset.get()) {
          case "true", "1" -> true;
          case "false", "0" -> false;
          default -> throw new UsageException("--use-offset takes true or false");
        };
    reader.readOffsets(offsets).writeOffsets(offsets);
  }
}
