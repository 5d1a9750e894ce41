package dev.footfall.bench;

import static dev.footfall.bench.Bench.entrant;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The graphs of every function of this JDK's libjvm.so, against {@code objdump -d}. */
final class InspectBenchmark implements Benchmark {
  @Override
  public void run(Bench bench) throws IOException {
    Path library = Path.of(System.getProperty("java.home"), "lib", "server", "libjvm.so");
    List<Object> graphs = List.of(bench.footfall(), "inspect", library, "--graphs");
    bench.print("%,d functions", bench.run(graphs).lines().count() - 1);
    List<Timing> times =
        bench.race(
            3,
            entrant("footfall inspect --graphs", graphs),
            entrant("objdump -d", "objdump", "-d", library));
    bench.atMost("share of objdump's time", times.get(0).wall() / times.get(1).wall(), 0.5);
  }
}
