package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Frames in the heap. How many stacks are whole depends on the load: the field suite holds that.
 */
@EnabledOnOs(architectures = "amd64")
class VirtualThreadsTest {
  private static final String LEFT = ".*;Virtual.left(;Virtual.descend){30};Virtual.leftWork.*";
  private static final String RIGHT = ".*;Virtual.right(;Virtual.descend){33};Virtual.rightWork.*";
  private static final String ROOT =
      "virtual threads;.*;start_thread;.*Continuation.run;.*VirtualThread.run;.*Virtual.serve;.*";

  @TempDir static Path classes;
  @TempDir Path directory;

  @BeforeAll
  static void compile() {
    Tools.assumeRecording();
    JavaFixtures.compile("Virtual", 21, classes);
  }

  @ParameterizedTest
  @CsvSource({
    "21, -XX:+UseZGC, 300000",
    "21, -XX:+UseParallelGC -XX:-UseCompressedOops, 20000",
    "25, -XX:+UseG1GC, 20000",
    "25, -XX:+UseZGC, 300000",
    "25, -XX:+UseSerialGC -Xint, 30000"
  })
  void aStackIsCutOrIsOneThatRan(int jdk, String flags, int turns) {
    List<String> options = List.of(flags.split(" ", -1));
    RecordedJava run =
        RecordedJava.of(directory, jdk, options, "-cp", classes, "Virtual", 1000, turns);

    long whole = 0;
    for (Map.Entry<String, Long> each : Footfall.folded(run.file()).entrySet()) {
      String stack = each.getKey().replaceAll("_\\[.]", "");
      if (stack.matches(".*;Virtual.\\w+Work.*") && !stack.matches(".*;\\[(un|trunc).*")) {
        assertThat(stack).matches(ROOT).matches(LEFT + "|" + RIGHT);
        whole += each.getValue();
      }
    }
    assertThat(whole).as(run::messages).isGreaterThan(20);
  }
}
