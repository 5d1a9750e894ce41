package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One target's directories, outside the checkout. */
record Workspace(Path directory) {
  /** Real inputs. */
  Path seeds() {
    return directory.resolve("seeds");
  }

  /** What goes with the inputs and is never damaged, such as the program that was recorded. */
  Path files() {
    return directory.resolve("files");
  }

  Path file(String name) {
    return files().resolve(name);
  }

  /** Inputs that the fuzzer found to reach new code. */
  Path corpus() {
    return directory.resolve("corpus");
  }

  /** Inputs that broke the rules. */
  Path findings() {
    return directory.resolve("findings");
  }

  /** A path for a command to write to, which is cleared before the next input. */
  Path output(String name) {
    return current().resolve(name);
  }

  /** Options that make a command look for binaries in {@link #files}, and not on this host. */
  List<Object> symbolOptions() {
    return List.of("--symfs", files(), "--symbol-dir", files());
  }

  /** Writes a new file each time, since the last one may still be mapped. */
  Path writeInput(String name, byte[] data) throws IOException {
    delete(current());
    return backdate(Files.write(Files.createDirectories(current()).resolve(name), data));
  }

  /** A new recording would be matched with whatever perf maps this host has just left in /tmp. */
  static Path backdate(Path input) throws IOException {
    return Files.setLastModifiedTime(input, FileTime.fromMillis(0));
  }

  List<Path> listSeeds() throws IOException {
    try (Stream<Path> seeds = Files.list(seeds())) {
      return seeds.sorted().toList();
    }
  }

  private Path current() {
    return directory.resolve("current");
  }

  static void delete(Path tree) throws IOException {
    if (Files.exists(tree)) {
      try (Stream<Path> paths = Files.walk(tree)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
