package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
  @TempDir Path directory;

  @Test
  void itsJavaExampleRuns() throws IOException {
    Path example = Project.root().resolve("examples/HotFunctions.java");
    Files.createSymbolicLink(directory.resolve("examples"), example.getParent());
    List<String> java = Footfall.process().subList(0, Footfall.process().size() - 1);

    assertThat(Project.root().resolve("README.md")).content().contains(Files.readString(example));
    assertThat(Run.output(directory, java, example).lines())
        .containsExactly("43% compare_letters", "20% insert", "15% merge");
    assertThat(directory.resolve("profile.html")).content().contains("sort_words");
  }

  @Test
  void withoutAJdk25BothScriptsSayHowToGetOneEvenThroughALink() throws IOException {
    for (String script : List.of("footfall", "build")) {
      Path link =
          Files.createSymbolicLink(directory.resolve(script), Project.root().resolve(script));

      Run run = Run.attempt(directory, "env", "FOOTFALL_JDK=" + directory, link, "--version");

      assertThat(run.status()).isEqualTo(1);
      assertThat(run.err()).contains("not a JDK 25", "Install one");
    }
  }
}
