package dev.footfall.fuzz;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** pprof profiles, with and without gzip. */
final class PprofTarget implements ImportedTarget {
  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Path gzipped = seeds.seed("gzipped");
    seeds.footfall(Reports.ofExample(seeds, "pprof"), "-o", gzipped);
    try (InputStream plain = new GZIPInputStream(Files.newInputStream(gzipped))) {
      Files.copy(plain, seeds.seed("plain"));
    }
  }
}
