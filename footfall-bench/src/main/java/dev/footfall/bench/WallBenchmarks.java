package dev.footfall.bench;

import static dev.footfall.bench.Timing.median;

import dev.footfall.profiles.Profile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** What {@code --wall} costs and finds, beside async-profiler's {@code wall}. */
final class WallBenchmarks {
  private static final int THREADS = 200;
  private static final int ROUNDS = 10;
  private static final int LOCK_CLIENTS = 6;
  private static final int SLEEPERS = 2000;
  private static final Duration WINDOW = Duration.ofSeconds(1);
  private static final Duration SETTLING = Duration.ofSeconds(20);
  private static final Duration STEADY = Duration.ofSeconds(10);
  private static final Duration CONTENDED = Duration.ofSeconds(5);
  private static final String RECORDING = "wall.data";
  private static final String PEER_STACKS = "wall-peer.folded";

  /** The service's CPU seconds for a request. */
  private record Round(double alone, double asyncProfiler, double footfall) {}

  private WallBenchmarks() {}

  /**
   * The cost inside the service is measured in short windows, and that holds all of
   * async-profiler's. The recorder's own CPU time is added, as it is once it has warmed up.
   */
  static void service(Bench bench) throws IOException {
    try (LoadedService service = LoadedService.start(bench, THREADS)) {
      List<Round> rounds = new ArrayList<>();
      for (int i = 0; i < ROUNDS; i++) {
        double alone = service.load(WINDOW);
        startPeer(bench, service);
        double theirs = service.load(WINDOW);
        stopPeer(bench, service);
        try (AttachedRecorder _ = attach(bench, service.pid())) {
          service.load(WINDOW.dividedBy(2));
          rounds.add(new Round(alone, theirs, service.load(WINDOW)));
        }
      }
      double theirs = added(bench, "async-profiler's wall", rounds, Round::asyncProfiler);
      double ours = added(bench, "footfall --wall", rounds, Round::footfall) + own(bench, service);
      bench.atMost("percent of CPU added", ours, 3);
      bench.atMost("the same, against async-profiler's", ours, theirs);
      compareLockShares(bench, service);
    }
  }

  static void sleepers(Bench bench) throws IOException {
    bench.run("gcc", "-O2", "-pthread", bench.fixture("record/waits.c"), "-o", "waits");
    Process target = bench.start("./waits", "sleepers", SLEEPERS);
    try {
      Path tasks = Path.of("/proc/" + target.pid() + "/task");
      Bench.awaitWhileAlive(
          target,
          () ->
              Files.getAttribute(tasks, "unix:nlink") instanceof Integer links
                  && links > SLEEPERS + 2);
      Timing cost = bench.time(record(bench), "-p", target.pid(), "--duration", STEADY.toSeconds());
      Path file = bench.work().resolve(RECORDING);
      double lives = Profile.read(file).weight() / 1e9 / (SLEEPERS + 1);
      bench.print("%d sleeping threads for %d s", SLEEPERS, STEADY.toSeconds());
      bench.atLeast("seconds recorded of each", lives, STEADY.toSeconds() - 0.2);
      bench.atMost("the recorder's CPU seconds, with its start", cost.cpu(), 2);
      bench.atMost("KB of recording", Files.size(file) / 1024.0, 200);
    } finally {
      target.destroyForcibly();
    }
  }

  private static double own(Bench bench, LoadedService service) throws IOException {
    try (AttachedRecorder recorder = attach(bench, service.pid())) {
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

  /** Both watch the same seconds, in which clients queue for the service's lock. */
  private static void compareLockShares(Bench bench, LoadedService service) throws IOException {
    startPeer(bench, service);
    try (AttachedRecorder _ = attach(bench, service.pid())) {
      service.load(WINDOW);
      List<CompletableFuture<Void>> clients = new ArrayList<>();
      for (int i = 0; i < LOCK_CLIENTS; i++) {
        clients.add(CompletableFuture.runAsync(() -> contend(service), Thread::startVirtualThread));
      }
      clients.forEach(CompletableFuture::join);
    }
    stopPeer(bench, service);
    double theirs = lockShare(Files.readString(bench.work().resolve(PEER_STACKS)));
    double ours = lockShare(bench.run(bench.footfall(), "report", "--format", "folded", RECORDING));
    bench.print(
        "percent of requests' time at the lock: %.1f, by async-profiler %.1f", ours, theirs);
    bench.atMost("points between them", Math.abs(ours - theirs), 3);
  }

  private static void contend(LoadedService service) {
    try {
      service.load(CONTENDED, List.of("lock"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static double lockShare(String folded) {
    return 100 * weightOf(folded, "slowAudit.*ObjectMonitor::enter") / weightOf(folded, "doGet");
  }

  private static double weightOf(String folded, String frames) {
    return folded
        .lines()
        .filter(Pattern.compile(frames).asPredicate())
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  private static double added(
      Bench bench, String label, List<Round> rounds, ToDoubleFunction<Round> cost) {
    Interval percent =
        Interval.of(
            rounds,
            some -> median(some, round -> 100 * (cost.applyAsDouble(round) / round.alone() - 1)));
    bench.print("inside the service, %s adds %s percent", label, percent);
    return percent.estimate();
  }

  private static void startPeer(Bench bench, LoadedService service) throws IOException {
    tellPeer(bench, service, "start,event=wall");
  }

  private static void stopPeer(Bench bench, LoadedService service) throws IOException {
    tellPeer(bench, service, "stop,collapsed,file=" + bench.work().resolve(PEER_STACKS));
  }

  private static void tellPeer(Bench bench, LoadedService service, String options)
      throws IOException {
    Path agent = AsyncProfiler.of(bench).agent();
    bench.run(Bench.jdkTool("jcmd"), service.pid(), "JVMTI.agent_load", agent, '"' + options + '"');
  }

  private static AttachedRecorder attach(Bench bench, long pid) throws IOException {
    return new AttachedRecorder(bench, record(bench), pid);
  }

  private static List<Object> record(Bench bench) {
    return List.of(bench.footfall(), "record", "--wall", "-o", RECORDING);
  }
}
