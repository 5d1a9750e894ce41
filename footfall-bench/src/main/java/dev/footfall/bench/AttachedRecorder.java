package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** footfall or perf, recording another process until it is closed. */
final class AttachedRecorder implements AutoCloseable {
  private final Process timed;
  private final ProcessHandle recorder;
  private final Path usage;

  /** Returns once it samples. */
  AttachedRecorder(Bench bench, List<Object> command, long pid) throws IOException {
    usage = bench.work().resolve("recorder.usage");
    timed = bench.start("time", "-q", "-o", usage, "-f", "%U %S", command, "-p", pid);
    Bench.awaitWhileAlive(timed, () -> timed.children().findAny().isPresent());
    recorder = timed.children().findAny().orElseThrow();
    Bench.awaitWhileAlive(timed, () -> read("maps").contains("perf_event"));
  }

  double residentMegabytes() throws IOException {
    String rest = read("status").split("VmRSS:", 2)[1];
    return Long.parseLong(rest.substring(0, rest.indexOf("kB")).strip()) / 1024.0;
  }

  /** What it has used so far. */
  double cpuSeconds() {
    return recorder.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
  }

  /** Ends it, and returns all that it used, with its start and its end. */
  double finishForCpuSeconds() throws IOException {
    close();
    String[] seconds = Files.readString(usage).strip().split(" ", -1);
    return Double.parseDouble(seconds[0]) + Double.parseDouble(seconds[1]);
  }

  @Override
  public void close() {
    recorder.destroy();
    timed.onExit().join();
  }

  private String read(String file) throws IOException {
    return Files.readString(Path.of("/proc/" + recorder.pid(), file));
  }
}
