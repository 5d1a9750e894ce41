package dev.footfall.bench;

import java.io.IOException;

/** One comparison with peers. */
interface Benchmark {
  /** Prepares its inputs, measures, and tells {@code bench} the figures. */
  void run(Bench bench) throws IOException;
}
