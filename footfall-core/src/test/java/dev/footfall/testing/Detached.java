package dev.footfall.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * A running program that a test may trace. A shell stands between, because the JDK takes a traced
 * stop of its own child for that child's end.
 */
public record Detached(Process shell, int pid) implements AutoCloseable {
  private static final long RETRY_NANOS = 5_000_000;

  public static Detached start(Object... command) {
    try {
      String script = "exec 3<&0; \"$@\" <&3 & echo $!; wait $!";
      Process shell =
          new ProcessBuilder(Run.words("sh", "-c", script, "sh", List.of(command))).start();
      return new Detached(shell, Integer.parseInt(shell.inputReader().readLine()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Duration cpuTime() {
    return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow();
  }

  /** Waits until it has run for this much longer. Fails if it has not within a minute. */
  public void awaitCpuTime(Duration more) {
    Duration goal = cpuTime().plus(more);
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (cpuTime().compareTo(goal) < 0) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("process " + pid + " does not run");
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  @Override
  public void close() {
    shell.children().forEach(ProcessHandle::destroyForcibly);
    shell.onExit().join();
  }
}
