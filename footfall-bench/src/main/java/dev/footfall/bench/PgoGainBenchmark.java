package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** What clang gains from emulated branches, as a share of what it gains from instrumentation. */
final class PgoGainBenchmark implements Benchmark {
  /** The guide's recipe, for both builds. */
  static final List<Object> FLAGS =
      List.of(
          TrainedProgram.LINES, "-fpseudo-probe-for-profiling", "-funique-internal-linkage-names");

  /** Each has about as many bursts as a minute's run at the default rate. */
  private static final List<String> SLICES = List.of("0%-33%", "33%-66%", "66%-100%");

  private static final double TRAINING_SECONDS = 5;
  private static final int TRAINING_HERTZ = 350;
  private static final int ROUNDS = 50;
  private static final double ROUND_SECONDS = 0.08;
  private static final int INSTRUMENTED = 1;
  private static final int FIRST_SLICE = 2;

  @Override
  public void run(Bench bench) throws IOException {
    List<TrainedProgram> programs =
        List.of(
            TrainedProgram.sqlite(bench),
            TrainedProgram.lua(bench),
            TrainedProgram.duktape(bench),
            TrainedProgram.libsass(bench));
    List<List<double[]>> races = new ArrayList<>();
    for (TrainedProgram program : programs) {
      List<double[]> rounds = BuildRace.run(bench, ROUNDS, commands(program));
      races.add(rounds);
      bench.print("%s, as a share of -O2's CPU time", program.name());
      bench.print("  instrumented PGO  %s", BuildRace.interval(rounds, INSTRUMENTED));
      for (int i = 0; i < SLICES.size(); i++) {
        bench.print("  slice %-11s %s", SLICES.get(i), BuildRace.interval(rounds, FIRST_SLICE + i));
      }
      bench.print("  share of the gain %s", meanShare(List.of(rounds)));
    }
    Interval mean = meanShare(races);
    bench.print("geometric mean of the shares %s", mean);
    bench.atLeast("share of instrumented PGO's gain", mean.estimate(), 1);
  }

  private static List<List<Object>> commands(TrainedProgram program) throws IOException {
    Bench bench = program.bench();
    Path probed = program.build("probed", FLAGS);
    Path recording =
        bench.cached(
            "gain-" + program.name() + ".data",
            file ->
                bench.run(
                    List.of(bench.footfall(), "record", "--branches", "-F", TRAINING_HERTZ),
                    List.of("-o", file, "--", program.training(probed, TRAINING_SECONDS))));
    List<Path> builds =
        new ArrayList<>(List.of(program.plain(), program.withInstrumentedProfile()));
    for (String slice : SLICES) {
      builds.add(
          bench.cached(
              "gain-" + program.name() + "-slice" + (SLICES.indexOf(slice) + 1),
              file -> {
                String profile = file + ".prof";
                bench.run(
                    List.of(bench.footfall(), "pgo", recording, "--time", slice),
                    List.of("--binary", probed, "-o", profile));
                program.compile(file, FLAGS, "-fprofile-sample-use=" + profile);
              }));
    }
    return builds.stream().map(build -> program.measuring(build, ROUND_SECONDS)).toList();
  }

  /** Builds differ by chance as rounds do, so the interval comes from drawing both anew. */
  private static Interval meanShare(List<List<double[]>> races) {
    return Interval.of(
        meanShare(races, (_, position) -> position),
        random -> meanShare(races, drawingWith(random)));
  }

  /** Which of {@code count} items takes a position. */
  private interface Choice {
    int index(int count, int position);
  }

  private static Choice drawingWith(Random random) {
    return (count, _) -> random.nextInt(count);
  }

  private static double meanShare(List<List<double[]>> races, Choice choice) {
    double product = 1;
    for (List<double[]> all : races) {
      List<double[]> rounds = new ArrayList<>();
      for (int i = 0; i < all.size(); i++) {
        rounds.add(all.get(choice.index(all.size(), i)));
      }
      double gain = 0;
      for (int i = 0; i < SLICES.size(); i++) {
        gain += 1 - BuildRace.ratio(rounds, FIRST_SLICE + choice.index(SLICES.size(), i));
      }
      product *= Math.max(0, gain / SLICES.size() / (1 - BuildRace.ratio(rounds, INSTRUMENTED)));
    }
    return Math.pow(product, 1.0 / races.size());
  }
}
