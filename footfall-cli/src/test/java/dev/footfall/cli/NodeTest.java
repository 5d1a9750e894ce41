package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** node's frames are read from its memory, with no option given to it. */
@Timeout(120)
class NodeTest {
  @TempDir Path directory;

  @BeforeAll
  static void requireRecording() {
    Tools.unprivilegedPerf();
  }

  @Test
  void aNodeThatAScriptStartsHasEveryTierWithItsLineAndNoPlumbing() {
    Path script = Project.fixture("runtimes/tiers.js");
    record("sh", "-c", "\"$@\"; true", "sh", node(), "--allow-natives-syntax", script, "spin");

    assertThat(Footfall.folded(recording(), "--lines").keySet())
        .map(stack -> stack.replace(script.getParent() + "/", "").replaceAll("_\\[[ij]]", ""))
        .anyMatch(stack ->
            stack.contains("node::Start")
                && stack.contains(
                    String.join(
                        ";",
                        "JS:größe tiers.js:38:15 (tiers.js:39)",
                        "JS: tiers.js:39:18 (tiers.js:40)",
                        "JS:baseline tiers.js:32:18 (tiers.js:34)",
                        "JS:tools.maglev tiers.js:27:25 (tiers.js:29)",
                        "JS:optimized tiers.js:21:19 (tiers.js:23)",
                        "JS:inlined tiers.js:16:17 (tiers.js:17)",
                        "JS:leaf tiers.js:7:14 (tiers.js:13)")));
    assertThat(Footfall.folded(recording(), "--all-frames", "--jit-tiers").keySet())
        .anyMatch(stack ->
            stack.matches(".*JS:größe[^;]*_\\[0];Builtins_ArrayMap;.*baseline[^;]*_\\[j].*"));
    assertThat(directory.toFile().list()).containsExactly("perf.data");
  }

  @Test
  void workersExpressionsAndWebAssemblyAreNamedAndAFreedFunctionIsNeverAnother() {
    record(node(), "--expose-gc", Project.fixture("runtimes/kinds.js"));

    Map<String, Long> stacks = Footfall.folded(recording());
    assertThat(stacks.keySet())
        .anyMatch(stack -> stack.matches(".*node::worker::Worker::Run.*;JS:inWorker [^;]*"))
        .anyMatch(stack -> stack.matches(".*;JS:matching [^;]*;RegExp:\\(a\\|b\\)\\+c\\\\d_\\[j]"))
        .anyMatch(stack -> stack.matches(".*;JS:counting [^;]*;\\[WebAssembly]_\\[j]"))
        .anyMatch(stack -> stack.contains(";JS:made"));
    Pattern call = Pattern.compile("JS:(even|odd) [^;]*;JS:made(\\d+)");
    for (String stack : stacks.keySet()) {
      Matcher found = call.matcher(stack);
      if (found.find()) {
        assertThat(Integer.parseInt(found.group(2)) % 2 == 0 ? "even" : "odd")
            .as(stack)
            .isEqualTo(found.group(1));
      }
    }
  }

  @Test
  void aDumpThatTheUserAsksForGivesTheSameNameAndTheCode() {
    Path script = Project.fixture("runtimes/tiers.js");
    record(node(), "--perf-prof", "--allow-natives-syntax", script, "spin");

    assertThat(Footfall.folded(recording(), "--all-frames").keySet())
        .anyMatch(stack -> stack.contains("JS:leaf " + script + ":7:14"))
        .noneMatch(stack -> stack.contains("Builtin:") || stack.contains("BytecodeHandler:"));
    assertThat(Footfall.output("annotate", recording(), "JS:leaf")).contains("cmp");
  }

  /** Debian's own may be older than the oldest that is read. */
  private static Path node() {
    return Tools.installed("node24/bin/node");
  }

  private void record(Object... command) {
    Run.output(directory, Footfall.process(), "record", "--", List.of(command));
  }

  private Path recording() {
    return directory.resolve("perf.data");
  }
}
