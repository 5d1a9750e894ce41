package dev.footfall.fuzz;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The commands that apply to any input with stacks. */
final class Reports {
  private Reports() {}

  /** The words that report the example recording. */
  static List<Object> ofExample(Seeds seeds, String format) {
    Path example = seeds.example("recording");
    return List.of(
        List.of("report", example.resolve("perf.data"), "--format", format),
        List.of("--symfs", example, "--symbol-dir", example));
  }

  /** A report in each format, and a comparison with {@code other}. */
  static List<Command> of(Path input, Path other, Object... options) {
    List<Command> commands = new ArrayList<>();
    for (String format : List.of("top", "tree", "folded", "html", "pprof", "firefox")) {
      commands.add(Command.of("report", input, "--format", format, List.of(options)));
    }
    commands.add(Command.of("diff", other, input, List.of(options)));
    return commands;
  }
}
