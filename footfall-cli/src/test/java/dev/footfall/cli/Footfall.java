package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs the command for a test. */
final class Footfall {
  private Footfall() {}

  /** Runs it inside this JVM, which is quick. Paths must be absolute. */
  static Run attempt(Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Main.run(Run.words(args).toArray(String[]::new), out, err);
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** As {@link #attempt}, but it must succeed. Returns its standard output. */
  static String output(Object... args) {
    Run run = attempt(args);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out();
  }

  /** The words that start it as a process of its own, for {@link Run}. */
  static List<String> process() {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "--enable-native-access=ALL-UNNAMED",
        "-XX:+UseSerialGC",
        "-cp",
        System.getProperty("java.class.path"),
        Main.class.getName());
  }

  /** The samples of each folded stack that {@code report} gives for these arguments. */
  static Map<String, Long> folded(Object... args) {
    Map<String, Long> stacks = new TreeMap<>();
    output("report", "--format", "folded", "--weight", "samples", List.of(args))
        .lines()
        .forEach(line -> {
          int space = line.lastIndexOf(' ');
          stacks.merge(
              line.substring(0, space), Long.valueOf(line.substring(space + 1)), Long::sum);
        });
    return stacks;
  }

  /** The samples of each leaf frame. */
  static Map<String, Long> leaves(Object... args) {
    Map<String, Long> leaves = new TreeMap<>();
    folded(args)
        .forEach((stack, count) ->
            leaves.merge(stack.substring(stack.lastIndexOf(';') + 1), count, Long::sum));
    return leaves;
  }
}
