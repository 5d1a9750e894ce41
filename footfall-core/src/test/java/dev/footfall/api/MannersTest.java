package dev.footfall.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Packets;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the library leaves behind in the JVM of a program that calls it. */
class MannersTest {
  @TempDir Path directory;

  @Test
  void readingFilesNeedsNoNativeAccessPrintsNothingAndLeavesNothing() throws IOException {
    LibraryModule library = LibraryModule.assemble(directory);
    library.compile(List.of(Project.fixture("library/Leftovers.java")));
    Project.copyOfExample(directory.resolve("inputs"));
    Files.write(directory.resolve("app.pt"), Packets.startingAt(0x1000).toArray());
    Path scratch = Files.createDirectory(directory.resolve("scratch"));

    Run run = library.run(directory, "Leftovers", "-Djava.io.tmpdir=" + scratch);

    assertThat(run).isEqualTo(new Run(0, "threads [] mappings [] descriptors []\n", ""));
    assertThat(scratch).isEmptyDirectory();
    try (Stream<Path> written = Files.list(directory.resolve("written"))) {
      assertThat(written).hasSize(15).allMatch(file -> file.toFile().length() > 0);
    }
  }
}
