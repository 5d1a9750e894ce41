package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How close a profile of lines from emulated branches is to the truth, and what it and BOLT gain.
 */
final class EmulationGainBenchmark implements Benchmark {
  private static final int ROUNDS = 80;
  private static final double ROUND_SECONDS = 0.3;

  /** Together they give about 2,800 bursts. */
  private static final double TRAINING_SECONDS = 8;

  private static final int TRAINING_HERTZ = 350;

  private static final List<String> BUILDS =
      List.of("-O2", "instrumented PGO", "footfall's profile", "footfall's profile, then BOLT");
  private static final int INSTRUMENTED = 1;
  private static final int SAMPLED = 2;

  private final Function<Bench, TrainedProgram> source;
  private final boolean hasTargets;

  EmulationGainBenchmark(Function<Bench, TrainedProgram> source, boolean hasTargets) {
    this.source = source;
    this.hasTargets = hasTargets;
  }

  @Override
  public void run(Bench bench) throws IOException {
    TrainedProgram program = source.apply(bench);
    Path profile = train(program, program.withLines(), "llvm");
    Path sampled = bench.work().resolve(program.name() + "-sampled");
    program.compile(
        sampled, TrainedProgram.LINES, "-Wl,--emit-relocs", "-fprofile-sample-use=" + profile);
    List<Path> builds =
        List.of(
            program.plain(), program.withInstrumentedProfile(), sampled, bolt(program, sampled));
    double similarity = similarity(program, profile);

    List<double[]> rounds =
        BuildRace.run(
            bench, ROUNDS, builds.stream().map(b -> program.measuring(b, ROUND_SECONDS)).toList());
    for (int i = 1; i < builds.size(); i++) {
      bench.print("%-32s %s of -O2's CPU time", BUILDS.get(i), BuildRace.interval(rounds, i));
    }
    Interval share =
        Interval.of(
            rounds,
            some ->
                (1 - BuildRace.ratio(some, SAMPLED)) / (1 - BuildRace.ratio(some, INSTRUMENTED)));
    bench.print("share of instrumented PGO's gain %s; similarity %.1f%%", share, similarity);
    if (hasTargets) {
      bench.atLeast("similarity to exact counts, %", similarity, 90);
      bench.atLeast("share of instrumented PGO's gain", share.estimate(), 0.85);
    }
  }

  private static Path train(TrainedProgram program, Path binary, String format) throws IOException {
    Bench bench = program.bench();
    Path profile = Path.of(binary + "." + format);
    bench.run(
        List.of(bench.footfall(), "pgo", "--binary", binary, "--format", format, "-o", profile),
        List.of("-F", TRAINING_HERTZ, "--", program.training(binary, TRAINING_SECONDS)));
    return profile;
  }

  private static Path bolt(TrainedProgram program, Path binary) throws IOException {
    Path rewritten = Path.of(binary + "-bolted");
    program
        .bench()
        .run(
            List.of(
                "llvm-bolt-19", binary, "-o", rewritten, "-data", train(program, binary, "bolt")),
            List.of("-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions"));
    return rewritten;
  }

  private static double similarity(TrainedProgram program, Path profile) throws IOException {
    String report =
        program
            .bench()
            .run(
                program.llvm("llvm-profdata"),
                "overlap",
                "--sample",
                ExactProfile.of(program),
                profile);
    Matcher figure =
        Pattern.compile("Whole program profile similarity: ([0-9.]+)%").matcher(report);
    if (!figure.find()) {
      throw new IOException("llvm-profdata gave no similarity:\n" + report);
    }
    return Double.parseDouble(figure.group(1));
  }
}
