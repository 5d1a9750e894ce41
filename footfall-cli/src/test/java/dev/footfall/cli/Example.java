package dev.footfall.cli;

import dev.footfall.testing.Project;
import java.nio.file.Path;
import java.util.List;

/** The recording that ships with the project. */
final class Example {
  static final Path DIRECTORY = Project.root().resolve("examples/recording");
  static final Path RECORDING = DIRECTORY.resolve("perf.data");
  static final Path BINARY = DIRECTORY.resolve("wordcount");
  static final long SAMPLES = 5044;

  /** The arguments that read it with its symbols. */
  static final List<Object> INPUT = List.of(RECORDING, "--symbol-dir", DIRECTORY);

  private Example() {}
}
