package dev.footfall.bench;

import static dev.footfall.bench.Timing.median;

import dev.footfall.profiles.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What it costs to leave {@code record} on, with default options, beside its peers. */
final class OverheadBenchmarks {
  private static final int HIGH_RATE = 999;
  private static final int LOW_RATE = 99;
  private static final int JAVAC_ROUNDS = 9;
  private static final int SERVICE_ROUNDS = 20;
  private static final Duration WINDOW = Duration.ofMillis(1500);
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final String RECORDING = "overhead.data";

  /** CPU seconds for the same work. A machine's speed drifts, so they compare within a round. */
  private record Round(double alone, double asyncProfiler, double perf, double footfall) {}

  /** A minute's recording of the service. */
  private record Minute(double recorderPercent, double bytesPerSample) {}

  private OverheadBenchmarks() {}

  /** Whole processes: the compiler and the recorder together. */
  static void javac(Bench bench) throws IOException {
    List<Object> compile = List.of("-nowarn", "-d", "javac-classes", "@" + sourceList(bench));
    Path javac = Bench.jdkTool("javac");
    AsyncProfiler peer = AsyncProfiler.of(bench);
    String agent = "-J-agentpath:" + peer.agent() + "=" + peer.startOptions(HIGH_RATE);
    List<Round> rounds = new ArrayList<>();
    for (int i = 0; i < JAVAC_ROUNDS; i++) {
      rounds.add(
          new Round(
              bench.time(javac, compile).cpu(),
              bench.time(javac, agent, compile).cpu(),
              bench.time(perf(), "--", javac, compile).cpu(),
              bench.time(footfall(bench, HIGH_RATE), "--", javac, compile).cpu()));
    }
    bench.print("javac alone: %.2f CPU seconds", median(rounds, Round::alone));
    Interval theirs = added(bench, "async-profiler", rounds, Round::asyncProfiler);
    added(bench, "perf -g, which names no Java frame", rounds, Round::perf);
    Interval ours = added(bench, "footfall", rounds, Round::footfall);
    bench.atMost("percent of CPU added at 999 Hz", ours.estimate(), theirs.estimate());
    bench.atMost("bytes a sample", bytesPerSample(bench), peer.bytesPerSample());
  }

  /**
   * The noise is larger than 1%, so the cost is taken in two parts. The recorder's own CPU time is
   * exact. What sampling costs inside the service is measured at the high rate, in many short
   * windows, and taken to grow with the rate.
   */
  static void service(Bench bench) throws IOException {
    AsyncProfiler peer = AsyncProfiler.of(bench);
    try (LoadedService service = LoadedService.start(bench)) {
      List<Round> rounds = new ArrayList<>();
      for (int i = 0; i < SERVICE_ROUNDS; i++) {
        rounds.add(
            new Round(
                service.load(WINDOW),
                underAgent(bench, peer, service, WINDOW),
                window(bench, perf(), service),
                window(bench, footfall(bench, HIGH_RATE), service)));
      }
      Interval theirs = added(bench, "inside, async-profiler", rounds, Round::asyncProfiler);
      added(bench, "inside, perf -g", rounds, Round::perf);
      double inside = added(bench, "inside, footfall", rounds, Round::footfall).estimate();

      Minute low = minute(bench, LOW_RATE, service);
      Minute high = minute(bench, HIGH_RATE, service);
      underAgent(bench, peer, service, MINUTE);
      double insideAtLowRate = inside * LOW_RATE / HIGH_RATE;
      bench.atMost("percent of CPU added at 99 Hz", low.recorderPercent() + insideAtLowRate, 1);
      bench.atMost(
          "percent of CPU added at 999 Hz", high.recorderPercent() + inside, theirs.estimate());
      bench.atMost("bytes a sample", high.bytesPerSample(), peer.bytesPerSample());
    }
  }

  static void memory(Bench bench) throws IOException {
    List<Object> rotating =
        List.of(footfall(bench, HIGH_RATE), "--switch-output", "30s", "--switch-max-files", 2);
    try (LoadedService service = LoadedService.start(bench);
        AttachedRecorder recorder = new AttachedRecorder(bench, rotating, service.pid())) {
      service.load(MINUTE);
      double early = recorder.residentMegabytes();
      service.load(MINUTE.multipliedBy(9));
      double late = recorder.residentMegabytes();
      bench.atMost("resident MB after one minute", early, 150);
      bench.atMost("resident MB after ten, with 3% to spare", late, 1.03 * early);
    }
  }

  private static double window(Bench bench, List<Object> recorder, LoadedService service)
      throws IOException {
    try (AttachedRecorder _ = new AttachedRecorder(bench, recorder, service.pid())) {
      // The recorder's own start would compete with the service for the caches.
      service.load(WINDOW.dividedBy(3));
      return service.load(WINDOW);
    }
  }

  private static Minute minute(Bench bench, int hertz, LoadedService service) throws IOException {
    try (AttachedRecorder recorder =
        new AttachedRecorder(bench, footfall(bench, hertz), service.pid())) {
      double before = service.cpuSeconds();
      service.load(MINUTE);
      double served = service.cpuSeconds() - before;
      double resident = recorder.residentMegabytes();
      double own = recorder.finishForCpuSeconds();
      bench.print(
          "%d Hz for a minute: the recorder took %.2f CPU seconds (%.2f%% of the service's %.1f) and %.0f MB",
          hertz, own, 100 * own / served, served, resident);
      return new Minute(100 * own / served, bytesPerSample(bench));
    }
  }

  private static double underAgent(
      Bench bench, AsyncProfiler peer, LoadedService service, Duration length) throws IOException {
    List<Object> tell =
        List.of(Bench.jdkTool("jcmd"), service.pid(), "JVMTI.agent_load", peer.agent());
    bench.run(tell, '"' + peer.startOptions(HIGH_RATE) + '"');
    double cost = service.load(length);
    bench.run(tell, "stop");
    return cost;
  }

  private static Interval added(
      Bench bench, String label, List<Round> rounds, ToDoubleFunction<Round> cost) {
    Interval percent =
        Interval.of(
            rounds,
            some -> median(some, round -> 100 * (cost.applyAsDouble(round) / round.alone() - 1)));
    bench.print("%-40s adds %s percent", label, percent);
    return percent;
  }

  private static List<Object> footfall(Bench bench, int hertz) {
    return List.of(bench.footfall(), "record", "-F", hertz, "-o", RECORDING);
  }

  private static List<Object> perf() {
    return List.of("perf", "record", "-g", "-e", "cpu-clock", "-F", HIGH_RATE, "-o", "peer.data");
  }

  private static double bytesPerSample(Bench bench) throws IOException {
    Path recording = bench.work().resolve(RECORDING);
    return (double) Files.size(recording) / Profile.read(recording).samples();
  }

  /** A file that lists the sources of Apache Commons Lang. */
  static Path sourceList(Bench bench) throws IOException {
    Path jar = bench.installed("field-jars/commons-lang3-3.17.0-sources.jar");
    return bench.cached(
        "javac-sources.txt",
        list -> {
          bench.run(Bench.jdkTool("jar"), "xf", jar, "org");
          try (Stream<Path> files = Files.walk(bench.work().resolve("org"))) {
            Files.write(
                list,
                files
                    .map(file -> bench.work().relativize(file).toString())
                    .filter(name -> name.endsWith(".java"))
                    .toList());
          }
        });
  }
}
