package dev.footfall.testing;

import java.nio.file.Path;
import java.util.List;

/** Builds the Go fixture. */
public final class Go {
  private Go() {}

  /** With its C functions exported, since stripping leaves no other names of those. */
  public static Path buildPaths(Path output) {
    Run.output(
        output.getParent(),
        List.of("env", "GOPROXY=off", "GOTOOLCHAIN=local", "CGO_ENABLED=1"),
        "CC=" + Tools.require("gcc"),
        Tools.installed("go/bin/go"),
        List.of("build", "-ldflags=-extldflags=-rdynamic", "-o", output),
        Project.fixture("go/paths.go"));
    return output;
  }
}
