package dev.footfall.fuzz;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** pprof profiles, with and without gzip. */
final class PprofTarget implements EventTarget {
  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Path gzipped = seeds.file("other");
    seeds.footfall(Reports.ofExample(seeds, "pprof"), "-o", gzipped);
    seeds.add(gzipped);
    try (InputStream plain = new GZIPInputStream(Files.newInputStream(gzipped))) {
      Files.copy(plain, seeds.seed("plain"));
    }
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    return Reports.of(input, workspace.file("other"));
  }
}
