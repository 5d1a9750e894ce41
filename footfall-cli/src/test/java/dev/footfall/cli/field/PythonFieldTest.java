package dev.footfall.cli.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Python's shares, against a known split and against py-spy. Only {@code ./build field} runs it.
 */
@Timeout(300)
class PythonFieldTest {
  private static final Path FOOTFALL = Project.root().resolve("footfall");

  /** A function's last name and its file's, as we write them and as py-spy does. */
  private static final Pattern OURS =
      Pattern.compile("py::(?:[^:;]*\\.)?([^.:;]+):[^;]*?([^/;]+\\.py)_");

  private static final Pattern THEIRS = Pattern.compile("([^ ;]+) \\([^;]*?([^/;(]+\\.py):");

  /** So many runs give each profiler at least so many independent samples. */
  private static final int RUNS = 5;

  private static final int LEAST_SAMPLES = 800;

  private static final int PEERS_RATE = 200;

  @TempDir Path scratch;
  private Path directory;
  private Path folded;

  @BeforeEach
  void makeTheWorkingDirectory() throws IOException {
    assumeTrue("python".matches(System.getProperty("footfall.field", "")), "it is slow");
    Tools.assumeRecording();
    directory = Files.createDirectory(scratch.resolve("work"));
    folded = scratch.resolve("profile.folded");
  }

  /** With 8,000 stops, 2 points are four standard deviations. */
  @ParameterizedTest(name = "3.{0}")
  @ValueSource(ints = {9, 10, 11, 12, 13, 14})
  void aKnownSplitIsFoundInARunningProgram(int minor) throws Exception {
    Path split = Project.fixture("python/split.py");
    Run.output(directory, FOOTFALL, "--version");
    try (Started target = Started.in(directory, python(minor), split, 18)) {
      Run.output(directory, FOOTFALL, "profile", "-o", folded, "-p", target.process().pid());
    }

    Map<String, Double> shares = sharesIn(Files.readAllLines(folded), OURS, false);
    double heavy = shares.get("heavy split.py");
    double both = heavy + shares.get("light split.py");
    System.out.printf("3.%d: %.1f%% heavy, %.1f%% in either%n", minor, 100 * heavy / both, both);
    assertThat(100 * heavy / both).isCloseTo(75, within(2.0));
    assertThat(both).as("the kernel's time under work() has either caller").isGreaterThan(92);
  }

  @ParameterizedTest(name = "{0} on 3.{1}")
  @CsvSource({"census.py,10", "census.py,13", "ledger.py,11", "ledger.py,14"})
  void theTopFunctionsAreThoseOfPySpy(String name, int minor) throws IOException {
    List<Object> command = List.of(python(minor), Project.fixture("field/" + name));
    Path peer = scratch.resolve("peer.folded");
    List<String> ourStacks = new ArrayList<>();
    List<String> theirStacks = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      Files.deleteIfExists(peer);
      // It fails now and then at waiting for the program, after it has written its profile.
      Run.attempt(
          directory,
          Tools.installed("py-spy/bin/py-spy"),
          "record",
          "-r",
          PEERS_RATE,
          // Stopping 3.14 takes it so long that it falls behind, and may never end.
          minor == 14 ? List.of("--nonblocking") : List.of(),
          "-f",
          "raw",
          "-o",
          peer,
          "--",
          command);
      Run.output(directory, FOOTFALL, "profile", "-o", folded, "--", command);
      ourStacks.addAll(Files.readAllLines(folded));
      theirStacks.addAll(Files.readAllLines(peer));
    }

    Map<String, Double> ours = sharesIn(ourStacks, OURS, true);
    Map<String, Double> theirs = sharesIn(theirStacks, THEIRS, true);
    Set<String> top = new HashSet<>(ours.keySet());
    top.addAll(theirs.keySet());
    top.removeIf(f -> ours.getOrDefault(f, 0.0) < 3 && theirs.getOrDefault(f, 0.0) < 3);
    assertThat(top).hasSizeGreaterThan(2);
    for (String function : top) {
      double own = ours.getOrDefault(function, 0.0);
      double peers = theirs.getOrDefault(function, 0.0);
      System.out.printf(
          "%s on 3.%d: %-32s %5.1f%%, py-spy %5.1f%%%n", name, minor, function, own, peers);
      double mean = (own + peers) / 2;
      double deviation = Math.sqrt(2 * mean * (100 - mean) / LEAST_SAMPLES);
      assertThat(own).as(function).isCloseTo(peers, within(4 * deviation));
    }
  }

  private static Path python(int minor) {
    return Tools.installed(
        minor == 11 ? "/usr/bin/python3.11" : "python3" + minor + "/bin/python3");
  }

  /** The percentage of each function, counting stacks that have it, or have it innermost. */
  private static Map<String, Double> sharesIn(
      List<String> stacks, Pattern frame, boolean innermost) {
    Map<String, Double> shares = new HashMap<>();
    double all = 0;
    for (String stack : stacks) {
      double weight = Long.parseLong(stack.substring(stack.lastIndexOf(' ') + 1));
      Set<String> functions = new HashSet<>();
      for (Matcher found = frame.matcher(stack); found.find(); ) {
        if (innermost) {
          functions.clear();
        }
        functions.add(found.group(1) + " " + found.group(2));
      }
      functions.forEach(function -> shares.merge(function, weight, Double::sum));
      all += functions.isEmpty() && innermost ? 0 : weight;
    }
    double total = all;
    shares.replaceAll((_, weight) -> 100 * weight / total);
    return shares;
  }
}
