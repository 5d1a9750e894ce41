package dev.footfall.bench;

import dev.footfall.internal.analysis.compare.DiffOptions;
import dev.footfall.internal.analysis.compare.ProfileDiff;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.report.ReportDetail;
import dev.footfall.internal.analysis.report.StackAnalysis;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.StackProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** How often {@code diff --fail-above 2} is wrong on real programs. */
final class DiffBenchmarks {
  private static final double LIMIT = 2;
  private static final int EQUAL_RUNS = 11;
  private static final int PLANTED_RUNS = 6;
  private static final int RUNS_A_SIDE = 5;
  private static final int TRIES = 10;
  private static final int REQUESTS = 2500;

  /** Records a program that does one of its steps {@code amount} times. */
  @FunctionalInterface
  private interface Recorder {
    void record(List<Object> footfall, int amount) throws IOException;
  }

  /** {@code planted} in place of {@code usual} adds about 5% to the whole, all in {@code step}. */
  private record Program(String name, int usual, int planted, String step, Recorder recorder) {}

  private DiffBenchmarks() {}

  static void gate(Bench bench) throws IOException {
    for (Program program : programs(bench)) {
      RecordingReader reader = new ReadSettings().newReader(new Diagnostics());
      List<StackReport> equal = new ArrayList<>();
      List<StackReport> planted = new ArrayList<>();
      for (int i = 0; i < EQUAL_RUNS; i++) {
        equal.add(run(bench, reader, program, program.usual(), i));
        if (i < PLANTED_RUNS) {
          planted.add(run(bench, reader, program, program.planted(), i));
        }
      }
      countFalseAlarms(bench, program, equal);
      countFinds(bench, program, equal, planted);
    }
  }

  /** Each pair is tried in both orders. Runs that cannot be judged count as an alarm. */
  private static void countFalseAlarms(Bench bench, Program program, List<StackReport> equal) {
    int alarms = 0;
    for (StackReport before : equal) {
      for (StackReport after : equal) {
        if (!before.title().equals(after.title())) {
          Comparison.Verdict verdict = compare(List.of(before), List.of(after)).verdict();
          alarms += verdict.growth() > LIMIT || verdict.obstacle() != null ? 1 : 0;
        }
      }
    }
    int pairs = equal.size() * (equal.size() - 1);
    bench.print("%s: %d false alarms in %d pairs", program.name(), alarms, pairs);
    bench.atMost("false alarms in 50 pairs", 50.0 * alarms / pairs, 0.99);
  }

  private static void countFinds(
      Bench bench, Program program, List<StackReport> equal, List<StackReport> planted) {
    Random random = new Random(1);
    int found = 0;
    double growth = 0;
    for (int i = 0; i < TRIES; i++) {
      Comparison result = compare(some(equal, random), some(planted, random));
      Comparison.Change cause = result.mainCause();
      growth += result.verdict().growth() / TRIES;
      if (result.verdict().growth() > LIMIT && cause != null) {
        found += shareUnder(result.profile(), cause.function(), program.step()) > 0.5 ? 1 : 0;
      }
    }
    bench.print("%s: the planted growth is given as %.1f%%", program.name(), growth);
    bench.atLeast("found and named in 10 tries", found, 9);
  }

  /** The part of a function's cost that is in stacks with the step. */
  private static double shareUnder(StackProfile profile, String function, String step) {
    double own = 0;
    double shared = 0;
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      boolean hasFunction = false;
      boolean hasStep = false;
      for (int level = 0; level < profile.depth(stack); level++) {
        String name =
            profile.locations().get(profile.location(stack, level)).frames().getFirst().function();
        hasFunction |= name.equals(function);
        hasStep |= name.contains(step);
      }
      own += hasFunction ? profile.weight(stack) : 0;
      shared += hasFunction && hasStep ? profile.weight(stack) : 0;
    }
    return shared / own;
  }

  private static List<StackReport> some(List<StackReport> runs, Random random) {
    List<StackReport> shuffled = new ArrayList<>(runs);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, RUNS_A_SIDE);
  }

  private static Comparison compare(List<StackReport> before, List<StackReport> after) {
    DiffOptions usual = new DiffOptions(null, List.of(), true, false);
    return ProfileDiff.of(before, after, usual, new Diagnostics());
  }

  private static StackReport run(
      Bench bench, RecordingReader reader, Program program, int amount, int number)
      throws IOException {
    Path recording =
        bench.cached(
            "gate-" + program.name() + "-" + amount + "-" + number + ".data",
            file ->
                program
                    .recorder()
                    .record(List.of(bench.footfall(), "record", "-o", file, "--"), amount));
    return StackAnalysis.report(
        reader, List.of(recording), StackOptions.DEFAULT, ReportDetail.BY_COMMAND_AND_TIME);
  }

  private static List<Program> programs(Bench bench) throws IOException {
    String jars = bench.installed("field-jars") + "/*";
    Path java = Bench.jdkTool("java");
    bench.run(
        List.of(Bench.jdkTool("javac"), "-cp", jars, "-d", "gate"),
        List.of(bench.fixture("gate/Compile.java"), bench.fixture("field/Service.java")));
    Recorder javac =
        (footfall, passes) ->
            bench.run(
                footfall,
                java,
                "-cp",
                "gate",
                "Compile",
                OverheadBenchmarks.sourceList(bench),
                passes);
    Recorder service =
        (footfall, passes) -> {
          Path port = bench.work().resolve("gate.port");
          Files.deleteIfExists(port);
          Process recorder =
              bench.start(
                  footfall, java, "-cp", jars + ":gate", "-Dpasses=" + passes, "Service", port);
          LoadedService.askAndStop(recorder, port, REQUESTS);
        };
    Recorder node =
        (footfall, passes) ->
            bench.run(
                footfall,
                bench.installed("node24/bin/node"),
                List.of(bench.fixture("gate/check.js"), bench.installed("typescript"), passes));
    Recorder sqlite =
        (footfall, rows) ->
            bench.run(
                footfall,
                List.of(bench.installed("sqlite-shell/bin/sqlite3"), ":memory:"),
                List.of(
                    ".parameter set @hashed " + rows, ".read " + bench.fixture("gate/orders.sql")));
    return List.of(
        new Program("sqlite", 400_000, 635_000, "sha3Func", sqlite),
        new Program("node", 6, 15, "plantedWork", node),
        new Program("service", 8, 22, "plantedWork", service),
        new Program("javac", 10, 29, "plantedWork", javac));
  }
}
