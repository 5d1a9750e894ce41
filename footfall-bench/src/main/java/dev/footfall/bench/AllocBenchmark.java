package dev.footfall.bench;

import java.io.IOException;

/** What {@code --alloc} costs and finds, beside async-profiler's {@code alloc}. */
final class AllocBenchmark {
  private static final String TOP_SITE = "Service.allocate";

  private AllocBenchmark() {}

  static void service(Bench bench) throws IOException {
    EventRace race = new EventRace(bench, "alloc");
    try (LoadedService service = LoadedService.start(bench, EventRace.THREADS)) {
      race.compareCosts(service);
      // The peer has a run of its own, since its sampling changes where a thread's buffers end.
      race.startPeer(service);
      service.load(EventRace.STEADY.dividedBy(2));
      double theirs = EventRace.shareOfRequests(race.stopPeer(service), TOP_SITE);
      double ours = EventRace.shareOfRequests(race.foldedStacks(), TOP_SITE);
      bench.print(
          "percent of requests' bytes at the top site: %.1f, by async-profiler %.1f", ours, theirs);
      bench.atMost("points between them", Math.abs(ours - theirs), 3);
    }
  }
}
