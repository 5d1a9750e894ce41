package dev.footfall.internal.analysis.imported;

import dev.footfall.internal.model.ThreadLabel;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The line with which {@code perf script} starts a sample: {@code comm pid/tid [cpu] time: period
 * event: rest}, of which {@code -F} may leave out any part.
 *
 * @param time in nanoseconds, or 0
 * @param rest the sample's only frame if it has no call chain, or a tracepoint's fields
 */
record ScriptHeader(ThreadLabel thread, long time, long period, String event, String rest) {
  private static final int MAX_COMMAND_LENGTH = 64;
  private static final String TASK = "(?:(?<pid>-?\\d{1,9})/)?(?<tid>-?\\d{1,9})";
  private static final String CPU = "(?:\\[\\d+\\] *)?";
  private static final String COMMAND = "(?<comm>.{0," + MAX_COMMAND_LENGTH + "}?)";
  private static final String PERIOD_AND_EVENT =
      "(?: +(?<period>\\d{1,18})(?= +\\S+:(?: |$)|$))?(?: +(?<event>\\S+):(?= |$))?";
  private static final Pattern TIMED =
      Pattern.compile(
          COMMAND
              + "(?:(?:^| +)"
              + TASK
              + ")? *"
              + CPU
              + "(?<![\\d])(?<seconds>\\d{1,9})\\.(?<fraction>\\d{6,9}):"
              + PERIOD_AND_EVENT
              + "(?<rest>.*)",
          Pattern.DOTALL);
  private static final Pattern UNTIMED =
      Pattern.compile(
          COMMAND
              + "(?:(?:^| +)"
              + TASK
              + "(?= |$))?(?: +\\[\\d+\\])?"
              + PERIOD_AND_EVENT
              + "(?<rest>| +[0-9a-f]{4,16} .*)",
          Pattern.DOTALL);

  /** Null unless the line has a time. */
  static @Nullable ScriptHeader parseTimed(String line) {
    Matcher match = TIMED.matcher(line.strip());
    if (!match.matches()) {
      return null;
    }
    String nanoseconds = (match.group("fraction") + "000").substring(0, 9);
    return of(match, Long.parseLong(match.group("seconds") + nanoseconds));
  }

  static @Nullable ScriptHeader parse(String line) {
    ScriptHeader timed = parseTimed(line);
    if (timed != null) {
      return timed;
    }
    Matcher match = UNTIMED.matcher(line.strip());
    return match.matches() ? of(match, 0) : null;
  }

  private static ScriptHeader of(Matcher match, long time) {
    int tid = match.group("tid") == null ? -1 : Integer.parseInt(match.group("tid"));
    int pid = match.group("pid") == null ? tid : Integer.parseInt(match.group("pid"));
    return new ScriptHeader(
        new ThreadLabel(pid, tid, match.group("comm").strip()),
        time,
        match.group("period") == null ? 1 : Long.parseLong(match.group("period")),
        match.group("event") == null ? "samples" : match.group("event"),
        match.group("rest").strip());
  }
}
