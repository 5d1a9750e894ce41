package dev.footfall.cli.field;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares footfall with node's own profiler, which samples the same run. */
@Timeout(300)
@EnabledIfSystemProperty(named = "footfall.field", matches = ".*(\\.\\*|npx|server).*")
class NodeFieldTest {
  private static final Path FOOTFALL = Project.root().resolve("footfall");
  private static final List<String> OWN_PROFILER =
      List.of("--cpu-prof", "--cpu-prof-name=own.cpuprofile");
  private static final int TOP = 10;

  private static final double MOST_POINTS_APART = 3;

  @TempDir Path directory;

  static List<Integer> versions() {
    return NodePrograms.VERSIONS;
  }

  @ParameterizedTest(name = "node {0}")
  @MethodSource("versions")
  void theCompilersTopFunctionsAgree(int version) throws Exception {
    compare(
        "tsc on " + version,
        NodePrograms.typescript(NodePrograms.node(version), OWN_PROFILER),
        Program.Client.NONE);
  }

  @ParameterizedTest(name = "node {0}")
  @MethodSource("versions")
  void theServersTopFunctionsAgree(int version) throws Exception {
    compare("server on " + version, NodePrograms.server(version, OWN_PROFILER), ServiceLoad::run);
  }

  private void compare(String title, List<Object> command, Program.Client client) throws Exception {
    Tools.assumeRecording();
    try (Started started = Started.in(directory, FOOTFALL, "record", "--", command)) {
      client.drive(directory);
      assertThat(started.finish().status()).isZero();
    }
    Map<String, Double> ours = shares("perf.data");
    Map<String, Double> theirs = shares("own.cpuprofile");
    double furthest = 0;
    for (Map<String, Double> shares : List.of(ours, theirs)) {
      List<String> ranked =
          shares.keySet().stream()
              .sorted((a, b) -> shares.get(b).compareTo(shares.get(a)))
              .toList();
      for (String function : ranked.subList(0, TOP)) {
        double apart =
            Math.abs(ours.getOrDefault(function, 0.0) - theirs.getOrDefault(function, 0.0));
        assertThat(apart)
            .as("%s: %s, %s", function, ours.get(function), theirs.get(function))
            .isLessThan(MOST_POINTS_APART);
        furthest = Math.max(furthest, apart);
      }
    }
    System.out.printf("%-22s the top %d differ by at most %.1f points%n", title, TOP, furthest);
  }

  /**
   * Each named function's share of TypeScript's own time, in percent. node's profiler shows the
   * collector, expressions and C++ functions by other names, and charges compiling to the caller.
   */
  private Map<String, Double> shares(String input) {
    Map<String, Double> weights = new HashMap<>();
    String stacks =
        Run.output(directory, FOOTFALL, "report", "-q", input, "--format", "folded", "--lines");
    for (String stack : stacks.lines().filter(line -> !line.contains("CollectGarbage")).toList()) {
      int end = stack.lastIndexOf(' ');
      String leaf = "";
      for (String frame : stack.substring(0, end).split(";", -1)) {
        leaf =
            frame.matches(
                    "(JS:|RegExp:|node::|\\(garbage|\\w+ \\(node:|\\(anon).*|.*\\.js:\\d+\\).*")
                ? frame
                : leaf;
      }
      if (leaf.matches("(JS:)?[\\w.$]+ .*[(/](tsc|typescript)\\.js:\\d+\\).*")) {
        String name = leaf.substring(0, leaf.indexOf(' ')).replace("JS:", "");
        // node charges the making of this function's large context to its only caller.
        name = name.replace("getTypeChecker", "createTypeChecker");
        weights.merge(name, Double.parseDouble(stack.substring(end + 1)), Double::sum);
      }
    }
    double all = weights.values().stream().mapToDouble(Double::doubleValue).sum();
    weights.replaceAll((_, weight) -> 100 * weight / all);
    return weights;
  }
}
