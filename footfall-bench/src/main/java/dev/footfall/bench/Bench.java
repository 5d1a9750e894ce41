package dev.footfall.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/**
 * What benchmarks share: a work directory outside the checkout whose inputs are made once and kept,
 * the tools, and the way of timing. In a command, a collection stands for its elements.
 */
final class Bench {
  /** Makes a file. */
  @FunctionalInterface
  interface Recipe {
    void make(Path file) throws IOException;
  }

  /** Something to wait for. */
  @FunctionalInterface
  interface Condition {
    boolean holds() throws IOException;
  }

  private static final long POLL_NANOS = 10_000_000;

  private final Path root = Path.of("").toAbsolutePath();
  private final Path tools = Path.of(setting("FOOTFALL_TOOLS", "/opt/footfall-tools"));
  private final Path work = Path.of(setting("FOOTFALL_BENCH_DIR", "/var/tmp/footfall-bench"));
  private boolean missedAnyTarget;

  Bench() throws IOException {
    Files.createDirectories(work);
  }

  Path work() {
    return work;
  }

  /** The launcher, as a user runs it. */
  Path footfall() {
    return root.resolve("footfall");
  }

  /** The command with none of the launcher's flags, and no cache of classes. */
  List<Object> plainJvm() {
    Path jar = root.resolve("footfall-cli/target/quick/footfall.jar");
    return List.of(jdkTool("java"), "--enable-native-access=ALL-UNNAMED", "-jar", jar);
  }

  static Path jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name);
  }

  Path fixture(String name) {
    return root.resolve("fixtures").resolve(name);
  }

  /** A file that {@code .ci/install} puts in the tools directory. */
  Path installed(String name) {
    Path file = tools.resolve(name);
    if (!Files.exists(file)) {
      throw new IllegalStateException(file + " is missing; run .ci/install");
    }
    return file;
  }

  /** A file in the work directory, made unless an earlier run finished making it. */
  Path cached(String name, Recipe recipe) throws IOException {
    Path file = work.resolve(name);
    Path finished = work.resolve(name + ".made");
    if (!Files.exists(file) || !Files.exists(finished)) {
      System.err.println("making " + file);
      recipe.make(file);
      Files.writeString(finished, "");
    }
    return file;
  }

  /** The SQLite workload, compiled by {@code compiler}, which includes its flags. */
  Path sqlite(String name, Object... compiler) throws IOException {
    Path sources = installed("sqlite");
    return cached(
        name,
        file ->
            run(
                List.of(compiler),
                "-I",
                sources,
                sources.resolve("sqlite3.c"),
                fixture("sqlite/sqlbench.c"),
                "-lm",
                "-o",
                file));
  }

  /** Runs a command in the work directory, and returns its standard output. */
  String run(Object... command) throws IOException {
    Path output = work.resolve("stdout-" + ProcessHandle.current().pid());
    try {
      Timing.run(words(command), work, ProcessBuilder.Redirect.to(output.toFile()));
      return Files.readString(output, ISO_8859_1);
    } finally {
      Files.deleteIfExists(output);
    }
  }

  /** Starts a command in the work directory, and discards its output. */
  Process start(Object... command) throws IOException {
    return new ProcessBuilder(words(command))
        .directory(work.toFile())
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  static void awaitWhileAlive(Process process, Condition condition) throws IOException {
    while (!condition.holds()) {
      if (!process.isAlive()) {
        throw new IOException("a command ended too early, with " + process.exitValue());
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  /** Runs a command once, and discards its standard output. */
  Timing time(Object... command) throws IOException {
    return Timing.run(words(command), work, ProcessBuilder.Redirect.DISCARD);
  }

  /** A command to be timed, whose standard output is discarded. */
  record Entrant(String label, List<String> command) {}

  static Entrant entrant(String label, Object... command) {
    return new Entrant(label, words(command));
  }

  /** Times the entrants in interleaved rounds, prints their medians and returns them in order. */
  List<Timing> race(int rounds, Entrant... entrants) throws IOException {
    List<List<Timing>> runs = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < entrants.length; i++) {
        if (round == 0) {
          runs.add(new ArrayList<>());
        }
        runs.get(i).add(time(entrants[i].command()));
      }
    }
    List<Timing> medians = runs.stream().map(Timing::median).toList();
    for (int i = 0; i < entrants.length; i++) {
      Timing median = medians.get(i);
      print(
          "%-52s %8.2f s wall %8.2f s CPU %7.0f MB, %5.0f its own",
          entrants[i].label(),
          median.wall(),
          median.cpu(),
          median.peakMegabytes(),
          median.ownMegabytes());
    }
    return medians;
  }

  /** Holds the peer's wall time over ours against a target. */
  void timesAsFast(String what, Timing ours, Timing peer, double target) {
    atLeast("times as fast, " + what, peer.wall() / ours.wall(), target);
  }

  void atLeast(String what, double measured, double target) {
    verdict(what, measured, "at least", target, measured >= target);
  }

  void atMost(String what, double measured, double target) {
    verdict(what, measured, "at most", target, measured <= target);
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation is not on this module's class path
  void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }

  /** One that cannot run, for want of a peer or a privilege, does not keep the others from it. */
  void failed(Exception cause) {
    missedAnyTarget = true;
    print("FAILED: %s", cause);
  }

  boolean missedAnyTarget() {
    return missedAnyTarget;
  }

  private void verdict(String what, double measured, String relation, double target, boolean met) {
    missedAnyTarget |= !met;
    print("%s: %.2f (target: %s %s) %s", what, measured, relation, target, met ? "met" : "MISSED");
  }

  private static List<String> words(Object... command) {
    List<String> words = new ArrayList<>();
    for (Object part : command) {
      words.addAll(
          part instanceof Collection<?> several
              ? words(several.toArray())
              : List.of(part.toString()));
    }
    return words;
  }

  private static String setting(String variable, String fallback) {
    return Objects.requireNonNullElse(System.getenv(variable), fallback);
  }
}
