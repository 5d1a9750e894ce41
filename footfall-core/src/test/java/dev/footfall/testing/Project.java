package dev.footfall.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finds the files that tests read. */
public final class Project {
  private Project() {}

  /** The top of the checkout. */
  public static Path root() {
    Path directory = Path.of("").toAbsolutePath();
    while (!Files.isDirectory(directory.resolve("footfall-core"))) {
      directory = directory.getParent();
    }
    return directory;
  }

  /** A program or file under {@code fixtures/}. */
  public static Path fixture(String name) {
    return root().resolve("fixtures").resolve(name);
  }

  /** Copies the example recording and its program into a directory, which is made if need be. */
  public static Path copyOfExample(Path directory) throws IOException {
    Files.createDirectories(directory);
    for (String name : List.of("perf.data", "branches.txt", "wordcount")) {
      Files.copy(root().resolve("examples/recording").resolve(name), directory.resolve(name));
    }
    return directory;
  }

  /** A file under {@code ../shared}. The test is skipped where that is absent. */
  public static Path shared(String name) {
    Path file = root().resolveSibling("shared").resolve(name);
    assumeTrue(Files.exists(file), "needs ../shared/" + name);
    return file;
  }
}
