package dev.footfall.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.FootfallException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs Jazzer on one target after another, and is what Jazzer calls. */
public final class Fuzzer {
  private static final Pattern EXECUTIONS = Pattern.compile("(?m)^#(\\d+)");
  private static final Pattern EDGES = Pattern.compile(" cov: (\\d+)");
  private static final String ROW = "%-14s %8s %11s %7s  %s%n";

  /** Jazzer goes on after an exception, until it has seen this many different ones. */
  private static final int MOST_FINDINGS = 20;

  private static final long NANOS_BETWEEN_COLLECTIONS = TimeUnit.SECONDS.toNanos(5);

  private static @Nullable Target target;
  private static long lastCollection = System.nanoTime();
  private static @Nullable Workspace workspace;

  private Fuzzer() {}

  static boolean run(Options options, PrintStream out) throws IOException {
    out.printf(ROW, "target", "minutes", "executions", "edges", "verdict");
    boolean clean = true;
    for (String name : options.targets()) {
      Workspace place = options.workspace(name);
      Path log = place.directory().resolve("fuzz.log");
      Process jazzer = jazzer(name, place, options).redirectOutput(log.toFile()).start();
      Duration budget = Duration.ofSeconds(Math.round(options.minutes() * 60));
      Duration used = stopAfter(jazzer, budget);
      String text = Files.readString(log, ISO_8859_1);
      boolean passed = used.compareTo(budget) >= 0 && !text.contains("== Java Exception");
      String verdict = passed ? "clean" : "FAILED: see " + log;
      out.printf(
          ROW,
          name,
          String.format(Locale.ROOT, "%.1f", used.toSeconds() / 60.0),
          last(EXECUTIONS, text),
          last(EDGES, text),
          verdict);
      clean &= passed;
    }
    return clean;
  }

  /**
   * Counts CPU time, so that a busy machine does the same work. A hang or a crash ends it early.
   */
  private static Duration stopAfter(Process jazzer, Duration budget) {
    Duration used = Duration.ZERO;
    while (jazzer.isAlive() && used.compareTo(budget) < 0) {
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
      used = jazzer.info().totalCpuDuration().orElse(used);
    }
    // If the JVM exited in good order, libFuzzer would save the input at hand as a crash.
    jazzer.destroyForcibly();
    jazzer.onExit().join();
    return used;
  }

  private static ProcessBuilder jazzer(String name, Workspace place, Options options)
      throws IOException {
    return Sandbox.java(
        options.directory(),
        "-XX:+EnableDynamicAgentLoading",
        List.of("-Dfootfall.target=" + name, "-Dfootfall.workspace=" + place.directory()),
        "com.code_intelligence.jazzer.Jazzer",
        "--target_class=" + Fuzzer.class.getName(),
        "--instrumentation_includes=dev.footfall.internal.**",
        "--instrumentation_excludes=" + unwatched(Targets.named(name)),
        "--custom_hook_includes=dev.footfall.internal.**",
        "--custom_hook_excludes=" + unwatched(Targets.named(name)),
        "--keep_going=" + MOST_FINDINGS,
        "--reproducer_path=" + Files.createDirectories(place.findings()),
        "-artifact_prefix=" + place.findings() + "/",
        "-entropic_scale_per_exec_time=1",
        "-timeout=" + TimeCap.HANG.toSeconds(),
        Files.createDirectories(place.corpus()),
        place.seeds());
  }

  /** Every read passes through {@code Bytes}, which tells the fuzzer nothing. */
  private static String unwatched(Target target) {
    StringBuilder classes = new StringBuilder("dev.footfall.internal.bytes.Bytes");
    target.unwatched().forEach(name -> classes.append(":dev.footfall.internal." + name + ".**"));
    return classes.toString();
  }

  private static String last(Pattern figure, String log) {
    List<MatchResult> matches = figure.matcher(log).results().toList();
    return matches.isEmpty() ? "?" : matches.getLast().group(1);
  }

  public static void fuzzerInitialize() {
    target = Targets.named(System.getProperty("footfall.target"));
    workspace = new Workspace(Path.of(System.getProperty("footfall.workspace")));
  }

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    TimeCap cap = TimeCap.start();
    try {
      Objects.requireNonNull(target).fuzz(data, Objects.requireNonNull(workspace));
    } catch (FootfallException allowed) {
      // A refusal is as good as a result.
    }
    cap.check();
    unmapOldInputs();
  }

  /** Each run maps its files anew, and Jazzer would take the sum for one input's runaway memory. */
  private static void unmapOldInputs() {
    if (System.nanoTime() - lastCollection > NANOS_BETWEEN_COLLECTIONS) {
      System.gc();
      lastCollection = System.nanoTime();
    }
  }
}
