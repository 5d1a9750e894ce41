package dev.footfall.bench;

import static dev.footfall.bench.Timing.median;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** An event that footfall and async-profiler both have, on the service with 200 threads. */
record EventRace(Bench bench, String event) {
  static final int THREADS = 200;
  static final Duration WINDOW = Duration.ofSeconds(1);
  static final Duration STEADY = Duration.ofSeconds(10);

  private static final int ROUNDS = 10;
  private static final Duration SETTLING = Duration.ofSeconds(20);

  /** The service's CPU seconds for a request. */
  private record Round(double alone, double asyncProfiler, double footfall) {}

  /**
   * The cost inside the service is measured in short windows, and that holds all of
   * async-profiler's. The recorder's own CPU time is added, as it is once it has warmed up.
   */
  void compareCosts(LoadedService service) throws IOException {
    List<Round> rounds = new ArrayList<>();
    for (int i = 0; i < ROUNDS; i++) {
      double alone = service.load(WINDOW);
      startPeer(service);
      double theirs = service.load(WINDOW);
      stopPeer(service);
      try (AttachedRecorder _ = attach(service)) {
        // The recorder's own start would compete with the service.
        service.load(WINDOW.multipliedBy(3).dividedBy(2));
        rounds.add(new Round(alone, theirs, service.load(WINDOW)));
      }
    }
    double theirs = added("async-profiler's " + event, rounds, Round::asyncProfiler);
    double ours = added("footfall --" + event, rounds, Round::footfall) + own(service);
    bench.atMost("percent of CPU added", ours, 3);
    bench.atMost("the same, against async-profiler's", ours, theirs);
  }

  private double own(LoadedService service) throws IOException {
    try (AttachedRecorder recorder = attach(service)) {
      service.load(SETTLING);
      double ownBefore = recorder.cpuSeconds();
      double servedBefore = service.cpuSeconds();
      service.load(STEADY);
      double percent =
          100 * (recorder.cpuSeconds() - ownBefore) / (service.cpuSeconds() - servedBefore);
      bench.print("the recorder takes %.2f percent of the service's CPU time", percent);
      return percent;
    }
  }

  private double added(String label, List<Round> rounds, ToDoubleFunction<Round> cost) {
    Interval percent =
        Interval.of(
            rounds,
            some -> median(some, round -> 100 * (cost.applyAsDouble(round) / round.alone() - 1)));
    bench.print("inside the service, %s adds %s percent", label, percent);
    return percent.estimate();
  }

  void startPeer(LoadedService service) throws IOException {
    tellPeer(service, "start,event=" + event);
  }

  /** Returns its folded stacks, weighed in the event's unit. */
  String stopPeer(LoadedService service) throws IOException {
    Path stacks = bench.work().resolve(event + "-peer.folded");
    tellPeer(service, "stop,total,collapsed,file=" + stacks);
    return Files.readString(stacks);
  }

  private void tellPeer(LoadedService service, String options) throws IOException {
    Path agent = AsyncProfiler.of(bench).agent();
    bench.run(Bench.jdkTool("jcmd"), service.pid(), "JVMTI.agent_load", agent, '"' + options + '"');
  }

  AttachedRecorder attach(LoadedService service) throws IOException {
    return new AttachedRecorder(bench, recordCommand(), service.pid());
  }

  List<Object> recordCommand() {
    return List.of(bench.footfall(), "record", "--" + event, "-o", recording());
  }

  Path recording() {
    return bench.work().resolve(event + ".data");
  }

  /** Those of footfall's last recording. */
  String foldedStacks() throws IOException {
    return bench.run(bench.footfall(), "report", "--format", "folded", recording());
  }

  /** The percentage of the requests' weight that is in stacks with these frames. */
  static double shareOfRequests(String folded, String frames) {
    return 100 * weightOf(folded, frames) / weightOf(folded, "doGet");
  }

  private static double weightOf(String folded, String frames) {
    return folded
        .lines()
        .filter(Pattern.compile(frames).asPredicate())
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
