package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What GCC 16 gains from emulated branches, beside what it gains from instrumentation. */
final class GccGainBenchmark implements Benchmark {
  private static final List<String> SLICES = List.of("0%-50%", "50%-100%");
  private static final double TRAINING_SECONDS = 4;
  private static final int TRAINING_HERTZ = 350;
  private static final int ROUNDS = 50;
  private static final double ROUND_SECONDS = 0.08;

  @Override
  public void run(Bench bench) throws IOException {
    for (TrainedProgram program :
        List.of(TrainedProgram.lua(bench), TrainedProgram.duktape(bench))) {
      List<List<Object>> commands =
          builds(program).stream().map(build -> program.measuring(build, ROUND_SECONDS)).toList();
      List<double[]> rounds = BuildRace.run(bench, ROUNDS, commands);
      bench.print("%s, as a share of -O2's CPU time", program.name());
      bench.print("  instrumented PGO  %s", BuildRace.interval(rounds, 1));
      for (int i = 0; i < SLICES.size(); i++) {
        bench.print("  slice %-11s %s", SLICES.get(i), BuildRace.interval(rounds, 2 + i));
      }
      double mean = (BuildRace.ratio(rounds, 2) + BuildRace.ratio(rounds, 3)) / 2;
      bench.atMost(program.name() + " with footfall's profile", mean, 1);
    }
  }

  /** Without a profile, with an instrumented build's, and with each slice of a recording. */
  private static List<Path> builds(TrainedProgram program) throws IOException {
    Bench bench = program.bench();
    Path gcc = bench.installed("gcc16/bin/x86_64-conda-linux-gnu-gcc");
    String stem = "gcc-gain-" + program.name();
    Path plain = bench.cached(stem, file -> program.compileWith(gcc, file, "-g"));
    Path instrumented =
        bench.cached(
            stem + "-instrumented-pgo",
            file -> {
              // GCC names its counts after the output, so both builds have the same one.
              program.compileWith(gcc, file, "-fprofile-generate");
              bench.run(program.training(file, 0.4));
              program.compileWith(gcc, file, "-fprofile-use", "-Werror=missing-profile");
            });
    Path recording =
        bench.cached(
            stem + ".data",
            file ->
                bench.run(
                    List.of(bench.footfall(), "record", "--branches", "-F", TRAINING_HERTZ),
                    List.of("-o", file, "--", program.training(plain, TRAINING_SECONDS))));
    List<Path> builds = new ArrayList<>(List.of(plain, instrumented));
    for (String slice : SLICES) {
      builds.add(
          bench.cached(
              stem + "-slice" + (SLICES.indexOf(slice) + 1),
              file -> {
                bench.run(
                    List.of(bench.footfall(), "pgo", recording, "--time", slice),
                    List.of("--binary", plain, "-o", file + ".afdo"));
                program.compileWith(
                    gcc,
                    file,
                    "-g",
                    "-fauto-profile=" + file + ".afdo",
                    "-fprofile-partial-training");
              }));
    }
    return builds;
  }
}
