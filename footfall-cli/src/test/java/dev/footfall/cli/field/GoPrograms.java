package dev.footfall.cli.field;

import dev.footfall.cli.field.Program.Bounds;
import dev.footfall.testing.Go;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** Go programs with no symbols, which only Go's own table names. */
final class GoPrograms {
  private GoPrograms() {}

  static List<Program> all() {
    return List.of(
        Program.of("stripped-gofmt", GoPrograms::gofmt, Bounds.of("go/printer", 1, 1)),
        Program.of("stripped-cgo", GoPrograms::cgo, Bounds.of("main\\.unlinked", 1, 1)));
  }

  private static List<Object> gofmt(Path directory) {
    Run.output(directory, Tools.require("strip"), "-o", "gofmt", Tools.installed("go/bin/gofmt"));
    return List.of("./gofmt", "-l", Collections.nCopies(6, Tools.installed("go/go/src/net")));
  }

  private static List<Object> cgo(Path directory) {
    Path program = Go.buildPaths(directory.resolve("paths"));
    Run.output(directory, Tools.require("strip"), program);
    return List.of(program, 600, "callback", "c", "unlinked", "grow");
  }
}
