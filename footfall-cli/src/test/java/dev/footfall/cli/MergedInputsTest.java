package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A report knows a binary by its identity, within one input and across several. */
class MergedInputsTest {
  @TempDir Path directory;

  @Test
  void oneBinaryUnderTwoPathsIsOneFile() throws IOException {
    Path copy = IdentityPrograms.build(directory.resolve("copy-a"), "in_program");
    Files.copy(copy, directory.resolve("copy-b"));
    Path first = recordAs("first.data", "./copy-b 100");
    Path second = recordAs("second.data", "./copy-a 100");
    Path both = recordAs("both.data", "./copy-b 100; ./copy-a 100");

    for (List<Path> inputs :
        List.of(List.of(first, second), List.of(second, first), List.of(both))) {
      assertThat(filesOf(inputs)).contains("copy-a").doesNotContain("copy-b");
    }
    assertThat(filesOf(List.of(first))).contains("copy-b");
  }

  private static String filesOf(List<Path> inputs) {
    return Footfall.output("report", "--format", "top", "--sort", "file", inputs);
  }

  private Path recordAs(String name, String script) throws IOException {
    return Files.move(IdentityPrograms.record(directory, script), directory.resolve(name));
  }
}
