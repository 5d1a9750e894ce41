package dev.footfall.cli;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what is recorded and for how long. */
final class TargetFlags {
  private static final int MAX_RING_PAGES = 1 << 14;
  private static final double NANOS_PER_SECOND = 1e9;

  @Option(
      names = {"-p", "--pid"},
      split = ",",
      paramLabel = "PID",
      description =
          "Record running processes, with their threads and children, until all have ended.")
  List<Integer> pids = new ArrayList<>();

  @Option(
      names = {"-d", "--duration"},
      paramLabel = "SECONDS",
      description = "Stop after this time, such as 2.5, 300ms or 1m. A command then gets SIGTERM.")
  @Nullable String duration;

  @Option(
      names = {"-m", "--mmap-pages"},
      paramLabel = "PAGES",
      description = "The size of each CPU's ring buffer (default: by the rate of data).")
  @Nullable Integer ringPages;

  /** Checks that there is a command or a process, and not both. */
  void check(List<String> command) {
    if (command.isEmpty() == pids.isEmpty()) {
      throw new UsageException("give either -p PID or -- COMMAND");
    }
    for (int pid : pids) {
      if (pid < 1) {
        throw new UsageException("-p: " + pid + " is no process id");
      }
    }
    checkRingPages();
  }

  void checkRingPages() {
    if (ringPages != null && (ringPages < 1 || ringPages > MAX_RING_PAGES)) {
      throw new UsageException("-m must be from 1 to " + MAX_RING_PAGES);
    }
  }

  long[] processes() {
    return pids.stream().mapToLong(Integer::longValue).toArray();
  }

  /** Gives the limits that were asked for to a recorder's methods for them. */
  void applyTo(Consumer<Duration> setDuration, Consumer<Integer> setPages) {
    if (duration != null) {
      setDuration.accept(parse(duration));
    }
    if (ringPages != null) {
      setPages.accept(ringPages);
    }
  }

  private static Duration parse(String text) {
    String unit =
        text.endsWith("ms") ? "ms" : text.endsWith("s") ? "s" : text.endsWith("m") ? "m" : "";
    double seconds;
    try {
      double number =
          new BigDecimal(text.substring(0, text.length() - unit.length())).doubleValue();
      seconds = unit.equals("ms") ? number / 1000 : unit.equals("m") ? number * 60 : number;
    } catch (NumberFormatException e) {
      seconds = 0;
    }
    if (seconds <= 0) {
      throw new UsageException("--duration: '" + text + "' is not a time such as 2.5, 300ms or 1m");
    }
    return Duration.ofNanos(Math.max(1, (long) (seconds * NANOS_PER_SECOND)));
  }
}
