package dev.footfall.fuzz;

import java.io.IOException;
import java.util.List;

/** Folded stacks. */
final class FoldedTarget implements ImportedTarget {
  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    List<Object> report = Reports.ofExample(seeds, "folded");
    seeds.footfall(report, "-o", seeds.seed("plain"));
    seeds.footfall(report, "--lines", "-o", seeds.seed("lines"));
  }
}
