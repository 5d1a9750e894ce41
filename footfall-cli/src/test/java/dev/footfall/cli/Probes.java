package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.probe.Tracefs;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds the programs that probe tests use, and reads what {@code probe} prints. */
final class Probes {
  private Probes() {}

  /** Compiles a fixture. {@code compiler} includes its flags. */
  static Path build(
      Path directory, String compiler, String source, String output, Object... libraries) {
    List<String> words = List.of(compiler.split(" ", -1));
    Tools.require(words.getFirst());
    Run.output(
        directory,
        words,
        "-g",
        Project.fixture("probes/" + source),
        List.of(libraries),
        "-o",
        output);
    return directory.resolve(output);
  }

  /** The program with variables of each kind and a USDT probe. */
  static Path buildValues(Path directory, String compiler) {
    Tools.requireHeader("sys/sdt.h");
    return build(directory, compiler, "values.c", "values");
  }

  /** {@code libt.so} and the {@code main} that calls it. */
  static Path buildLibrary(Path directory, String compiler) {
    String script = "-Wl,--version-script=" + Project.fixture("probes/library.map");
    Path library =
        build(directory, compiler + " -O2 -fPIC -shared", "library.cc", "libt.so", script);
    build(directory, compiler + " -O2", "main.cc", "main", "-L.", "-lt", "-Wl,-rpath,$ORIGIN");
    return library;
  }

  /** The words from {@code --} on that run a command with its output in a file. */
  static List<String> into(Path output, Object... command) {
    return Run.words("--", "sh", "-c", "exec \"$@\" >\"$0\" 2>&1", output, List.of(command));
  }

  /** Runs {@code probe}, which must succeed and leave nothing behind. */
  static Run run(Path binary, Object... args) {
    Tools.assumeUprobes();
    Run run = Footfall.attempt("probe", binary, List.of(args));
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(placedOn(binary)).isEmpty();
    return run;
  }

  /** The hits of each probe, in order. */
  static Map<String, Long> hits(Run run) {
    Map<String, Long> hits = new LinkedHashMap<>();
    run.out()
        .lines()
        .dropWhile(line -> !line.contains("Hits"))
        .skip(1)
        .takeWhile(line -> !line.isEmpty())
        .map(line -> line.strip().split(" +", -1))
        .forEach(cells -> hits.put(cells[1], Long.valueOf(cells[0])));
    return hits;
  }

  /** Everyone's definitions for a binary. Other tests may have probes on theirs meanwhile. */
  static List<String> placedOn(Path binary) {
    try (Tracefs tracefs = Tracefs.open()) {
      return tracefs.definitions().stream()
          .filter(line -> line.contains(" " + binary + ":"))
          .toList();
    }
  }

  /** The spec for the line of a fixture that has some text. */
  static String line(String source, String text) {
    try {
      List<String> lines = Files.readAllLines(Project.fixture("probes/" + source));
      return source + ":" + (lines.stream().takeWhile(line -> !line.contains(text)).count() + 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
