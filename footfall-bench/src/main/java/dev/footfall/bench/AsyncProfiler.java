package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;

/** async-profiler's agent, sampling CPU time into a JFR file. */
record AsyncProfiler(Path agent, Path file) {
  static AsyncProfiler of(Bench bench) {
    return new AsyncProfiler(
        bench.installed("async-profiler/libasyncProfiler.so"), bench.work().resolve("peer.jfr"));
  }

  String startOptions(int hertz) {
    return "start,event=cpu,interval=" + 1_000_000_000 / hertz + ",jfr,file=" + file;
  }

  double bytesPerSample() throws IOException {
    long samples = 0;
    try (RecordingFile recording = new RecordingFile(file)) {
      while (recording.hasMoreEvents()) {
        if (recording.readEvent().getEventType().getName().equals("jdk.ExecutionSample")) {
          samples++;
        }
      }
    }
    return (double) Files.size(file) / samples;
  }
}
