package dev.footfall.cli;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.ScriptConverter;
import dev.footfall.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A fixture that was compiled, and sampled by single-stepping. */
record SteppedProgram(Path binary, Path branches, Path loads) {
  static final List<String> FOR_CLANG =
      List.of("-O2", "-w", "-gline-tables-only", "-fdebug-info-for-profiling", "-fuse-ld=lld");

  /** {@code compiler} includes its flags. */
  static SteppedProgram of(Path binary, String source, int argument, Object... compiler) {
    Path directory = binary.getParent();
    Path stepper = directory.resolve("branch-stepper");
    if (!Files.exists(stepper)) {
      Run.output(
          directory,
          Tools.require("gcc"),
          "-w",
          Project.fixture("pgo/branch-stepper.c"),
          "-o",
          stepper);
    }
    Run.output(directory, List.of(compiler), Project.fixture("pgo/" + source), "-o", binary);
    SteppedProgram program =
        new SteppedProgram(binary, Path.of(binary + ".lbr"), Path.of(binary + ".dap"));
    Run.output(
        directory,
        stepper,
        "-i",
        1000,
        "-d",
        program.loads,
        "-o",
        program.branches,
        "--",
        binary,
        argument);
    return program;
  }

  /** The texts as one perf.data. */
  static Path recording(Path... texts) {
    Path file = Path.of(texts[0] + ".data");
    ScriptConverter.convert(List.of(texts), file, new Diagnostics());
    return file;
  }

  /** What llvm-profgen writes as text. */
  String reference(Object... options) {
    return Run.output(
        binary.getParent(),
        Tools.llvm("llvm-profgen"),
        "--binary",
        binary,
        "--format=text",
        "--output=-",
        List.of(options));
  }

  /** What footfall writes as text. */
  String profile(Object... options) {
    return Footfall.output(
        "pgo", "--binary", binary, "--format=text", "--output=-", List.of(options));
  }
}
