package dev.footfall.cli;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options that say what is recorded and for how long. */
final class TargetFlags extends FlagGroup {
  private static final int MAX_RING_PAGES = 1 << 14;
  private static final double NANOS_PER_SECOND = 1e9;

  final List<Integer> pids =
      option("-p", "--pid")
          .label("PID")
          .splitAtCommas()
          .help("Record running processes, with their threads and children, until all have ended.")
          .list(Integer.class);

  final Flag<@Nullable String> duration =
      option("-d", "--duration")
          .label("TIME")
          .help("Stop after this time, such as 2.5, 300ms or 1m. A command then gets SIGTERM.")
          .value(String.class);

  final Flag<@Nullable Integer> ringPages =
      option("-m", "--mmap-pages")
          .label("PAGES")
          .help("The size of each CPU's ring buffer (default: by the rate of data).")
          .value(Integer.class);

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
    if (ringPages.get() != null && (ringPages.get() < 1 || ringPages.get() > MAX_RING_PAGES)) {
      throw new UsageException("-m must be from 1 to " + MAX_RING_PAGES);
    }
  }

  long[] processes() {
    return pids.stream().mapToLong(Integer::longValue).toArray();
  }

  /** Gives the limits that were asked for to a recorder's methods for them. */
  void applyTo(Consumer<Duration> setDuration, Consumer<Integer> setPages) {
    if (duration.get() != null) {
      setDuration.accept(parse(duration.get()));
    }
    if (ringPages.get() != null) {
      setPages.accept(ringPages.get());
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
