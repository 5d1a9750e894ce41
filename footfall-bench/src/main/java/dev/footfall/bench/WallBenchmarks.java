package dev.footfall.bench;

import dev.footfall.profiles.Profile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What {@code --wall} costs and finds, beside async-profiler's {@code wall}. */
final class WallBenchmarks {
  private static final int LOCK_CLIENTS = 6;
  private static final int SLEEPERS = 2000;
  private static final Duration CONTENDED = Duration.ofSeconds(5);
  private static final String AT_THE_LOCK = "slowAudit.*ObjectMonitor::enter";

  private WallBenchmarks() {}

  static void service(Bench bench) throws IOException {
    EventRace race = new EventRace(bench, "wall");
    try (LoadedService service = LoadedService.start(bench, EventRace.THREADS)) {
      race.compareCosts(service);
      compareLockShares(race, service);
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
      EventRace race = new EventRace(bench, "wall");
      Timing cost =
          bench.time(
              race.recordCommand(), "-p", target.pid(), "--duration", EventRace.STEADY.toSeconds());
      Path file = race.recording();
      double lives = Profile.read(file).weight() / 1e9 / (SLEEPERS + 1);
      bench.print("%d sleeping threads for %d s", SLEEPERS, EventRace.STEADY.toSeconds());
      bench.atLeast("seconds recorded of each", lives, EventRace.STEADY.toSeconds() - 0.2);
      bench.atMost("the recorder's CPU seconds, with its start", cost.cpu(), 2);
      bench.atMost("KB of recording", Files.size(file) / 1024.0, 200);
    } finally {
      target.destroyForcibly();
    }
  }

  /** Both watch the same seconds, in which clients queue for the service's lock. */
  private static void compareLockShares(EventRace race, LoadedService service) throws IOException {
    Bench bench = race.bench();
    race.startPeer(service);
    try (AttachedRecorder _ = race.attach(service)) {
      service.load(EventRace.WINDOW);
      List<CompletableFuture<Void>> clients = new ArrayList<>();
      for (int i = 0; i < LOCK_CLIENTS; i++) {
        clients.add(CompletableFuture.runAsync(() -> contend(service), Thread::startVirtualThread));
      }
      clients.forEach(CompletableFuture::join);
    }
    double theirs = lockShare(race.stopPeer(service));
    double ours = lockShare(race.foldedStacks());
    bench.print(
        "percent of slowAudit's time at the lock: %.1f, by async-profiler %.1f", ours, theirs);
    bench.atMost("points between them", Math.abs(ours - theirs), 3);
  }

  /** Not of all requests: the two start at different moments of the plain load before it. */
  private static double lockShare(String folded) {
    return 100
        * EventRace.shareOfRequests(folded, AT_THE_LOCK)
        / EventRace.shareOfRequests(folded, "slowAudit");
  }

  private static void contend(LoadedService service) {
    try {
      service.load(CONTENDED, List.of("lock"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
