package dev.footfall.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times builds of one program in many short rounds, each in another order. */
final class BuildRace {
  /** GNU time gives only hundredths of a second. */
  private static final List<String> TIMER =
      List.of("bash", "-c", "TIMEFORMAT='%3U %3S'; { time \"$@\" >/dev/null 2>&1; } 2>&1", "bash");

  private BuildRace() {}

  /** For each round, the CPU time of each command. The first command is the baseline. */
  static List<double[]> run(Bench bench, int rounds, List<List<Object>> commands)
      throws IOException {
    if (outputsOf(bench, commands) > 1) {
      throw new IOException("the builds print different results: " + commands);
    }
    List<Integer> order =
        IntStream.range(0, commands.size())
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    Random random = new Random(1);
    List<double[]> all = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      Collections.shuffle(order, random);
      double[] times = new double[commands.size()];
      for (int build : order) {
        for (String part : bench.run(TIMER, commands.get(build)).strip().split(" ", -1)) {
          times[build] += Double.parseDouble(part.replace(',', '.'));
        }
      }
      all.add(times);
    }
    return all;
  }

  private static long outputsOf(Bench bench, List<List<Object>> commands) throws IOException {
    List<String> outputs = new ArrayList<>();
    for (List<Object> command : commands) {
      outputs.add(bench.run(command));
    }
    return outputs.stream().distinct().count();
  }

  /**
   * A build's time over the baseline's: the mean of the middle half of the rounds' ratios, which a
   * disturbed round does not move.
   */
  static double ratio(List<double[]> rounds, int build) {
    return rounds.stream()
        .mapToDouble(times -> times[build] / times[0])
        .sorted()
        .skip(rounds.size() / 4)
        .limit(rounds.size() / 2)
        .average()
        .orElseThrow();
  }

  static Interval interval(List<double[]> rounds, int build) {
    return Interval.of(rounds, some -> ratio(some, build));
  }
}
