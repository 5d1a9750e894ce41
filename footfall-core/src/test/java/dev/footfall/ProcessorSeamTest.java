package dev.footfall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Recording and unwinding ask for a fact about the processor, and never which one it is. */
class ProcessorSeamTest {
  private static final Pattern TEST_FOR_A_PROCESSOR =
      Pattern.compile("Architecture\\.(X86_64|AARCH64)|[!=]=\\s+Abi\\.(X86_64|AARCH64)");

  @Test
  void onlyTheSeamTestsForAProcessor() throws IOException {
    List<String> testers = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Project.root().resolve("footfall-core/src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (TEST_FOR_A_PROCESSOR.matcher(Files.readString(file)).find()) {
          testers.add(file.getParent().getFileName() + "/" + file.getFileName());
        }
      }
    }

    assertThat(testers).containsExactlyInAnyOrder("linux/Host.java", "v8/Architecture.java");
  }
}
