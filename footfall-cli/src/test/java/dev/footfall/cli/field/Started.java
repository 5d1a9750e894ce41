package dev.footfall.cli.field;

import dev.footfall.testing.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A running command whose output goes to files outside its working directory. */
record Started(Process process, Path out, Path err) implements AutoCloseable {
  static Started in(Path directory, Object... command) throws IOException {
    Path out = Files.createTempFile(directory.getParent(), "out", "");
    Path err = Files.createTempFile(directory.getParent(), "err", "");
    ProcessBuilder builder =
        new ProcessBuilder(Run.words(command))
            .directory(directory.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    return new Started(builder.start(), out, err);
  }

  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow(() -> new AssertionError("it has ended"));
  }

  void signal(String name) {
    Run.output(out.getParent(), "sh", "-c", "kill -" + name + " " + process.pid());
  }

  /** Whether it has mapped a ring of samples. */
  boolean isRecording() {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/maps")).contains("perf_event");
    } catch (IOException e) {
      throw new AssertionError("it has ended", e);
    }
  }

  Run finish() throws IOException, InterruptedException {
    return new Run(process.waitFor(), Files.readString(out), Files.readString(err));
  }

  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
