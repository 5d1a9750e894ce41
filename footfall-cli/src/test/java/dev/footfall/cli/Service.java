package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command line, recorded or not, whose program prints its id and runs until its input closes. */
final class Service implements AutoCloseable {
  final Process process;
  final int pid;
  private final Path errors;

  Service(Path directory, Object... command) throws IOException {
    errors = Files.createTempFile(directory.getParent(), "errors", null);
    process =
        new ProcessBuilder(Run.words(command))
            .directory(directory.toFile())
            .redirectError(errors.toFile())
            .start();
    String line = process.inputReader(UTF_8).readLine();
    assertThat(line).as(errors()).isNotNull();
    pid = Integer.parseInt(line);
  }

  static Path buildLife(Path directory, String... options) {
    Path life = directory.resolve("life");
    Path source = Project.fixture("record/life.c");
    Run.output(
        directory, Tools.require("gcc"), "-O1", "-pthread", List.of(options), source, "-o", life);
    return life;
  }

  /** The finished files of {@code perf.data}, oldest first. */
  static List<Path> finishedFiles(Path directory) {
    return Stream.of(
            directory.toFile().listFiles((_, name) -> name.matches("perf\\.data\\.20\\d{14}")))
        .map(File::toPath)
        .sorted()
        .toList();
  }

  /** Lets the program end, and returns the last line that it printed. */
  String end() throws IOException, InterruptedException {
    process.getOutputStream().close();
    String last = process.inputReader(UTF_8).readLine();
    assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
    return last;
  }

  String errors() throws IOException {
    return Files.readString(errors);
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly();
    Files.delete(errors);
  }
}
