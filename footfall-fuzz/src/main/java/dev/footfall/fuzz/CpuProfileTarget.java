package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** V8's {@code .cpuprofile}, with a list of nodes or a nested tree. */
final class CpuProfileTarget implements ImportedTarget {
  private static final String LISTED =
      """
      {"nodes": [
        {"id": 1, "callFrame": {"functionName": "(root)", "url": ""}, "children": [2]},
        {"id": 2, "callFrame": {"functionName": "", "url": "file:///a.js", "lineNumber": 0}},
        {"id": 3, "parent": 2, "hitCount": 2, "callFrame": {"functionName": "f", "url": "a.js"}}],
       "startTime": 1000, "endTime": 2000, "samples": [3, 1, 2, 3], "timeDeltas": [10, 50, -20, 60]}
      """;
  private static final String NESTED =
      """
      {"head": {"functionName": "(root)", "id": 1, "children": [
        {"functionName": "a", "id": 2, "lineNumber": 3, "children": [{"id": 3, "hitCount": 1}]}]},
       "samples": [3, 3, 2], "timestamps": [10, 20, 30]}
      """;

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Files.writeString(seeds.seed("listed"), LISTED);
    Files.writeString(seeds.seed("nested"), NESTED);
    seeds.optional(
        "node's profile",
        () -> {
          List<String> options = List.of("--cpu-prof", "--cpu-prof-interval=10000");
          seeds.run("node", options, "--cpu-prof-name=node", seeds.fixture("jit/sum.js"));
          seeds.add(seeds.file("node"));
        });
  }
}
