package dev.footfall.internal.probe;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.model.Glob;
import dev.footfall.internal.probe.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells our probes from other people's, by their group. Kept ones are in {@code footfall}. A run's
 * are in {@code footfall_NAMESPACE_PID_START_N}, which says whether their owner still lives.
 */
public final class Groups {
  private static final Pattern OURS =
      Pattern.compile(
          "[pr]:(" + Plan.KEPT_GROUP + "(?:_(\\d{1,10})_(\\d{1,9})_(\\d{1,18})_\\d+)?/(\\w+)) .*");
  private static final int ATTEMPTS_WHILE_BUSY = 150;
  private static final long PAUSE_NANOS = 20_000_000;
  private static final int EVENT = 1;
  private static final int NAMESPACE = 2;
  private static final int OWNER = 3;
  private static final int START = 4;
  private static final int NAME = 5;
  private static final AtomicInteger RUNS = new AtomicInteger();

  private Groups() {}

  /** The definitions of kept probes and of those that runs have in place. */
  public static List<String> list(Tracefs tracefs) {
    return ours(tracefs).stream().map(Matcher::group).toList();
  }

  /** Removes the kept probes that a name or a glob means, and returns them. There must be one. */
  public static List<String> removeKept(Tracefs tracefs, String pattern) {
    String name = pattern.replaceFirst("^" + Plan.KEPT_GROUP + "[:/]", "");
    List<String> matches = kept(tracefs).stream().filter(each -> Glob.matches(name, each)).toList();
    if (matches.isEmpty()) {
      throw new FootfallException(
          "no kept probe is named " + Text.printable(pattern) + "; --list shows them");
    }
    matches.forEach(each -> remove(tracefs, Plan.KEPT_GROUP + "/" + each));
    return matches;
  }

  /** Removes what killed runs left. Whether a process of another container lives cannot be told. */
  public static void removeOrphans(Tracefs tracefs, Diagnostics diagnostics) {
    String namespace = ownNamespace();
    List<String> orphans =
        ours(tracefs).stream()
            .filter(line -> namespace.equals(line.group(NAMESPACE)) && !isOwnerAlive(line))
            .map(line -> line.group(EVENT))
            .distinct()
            .toList();
    for (String event : orphans) {
      try {
        remove(tracefs, event);
        diagnostics.note("removed " + event + ", which a killed run had left");
      } catch (FootfallException e) {
        diagnostics.warn(String.valueOf(e.getMessage()));
      }
    }
  }

  static String forNewRun() {
    int pid = Host.processId();
    return Plan.KEPT_GROUP
        + "_"
        + ownNamespace()
        + "_"
        + pid
        + "_"
        + Tasks.startTime(pid)
        + "_"
        + RUNS.getAndIncrement();
  }

  static List<String> kept(Tracefs tracefs) {
    return ours(tracefs).stream()
        .filter(line -> line.group(OWNER) == null)
        .map(line -> line.group(NAME))
        .distinct()
        .toList();
  }

  /**
   * One that has gone meanwhile is no error. A probe can stay busy for a moment after its events
   * are closed, while a dying child or a fork that has not yet reached its exec still holds one.
   */
  static void remove(Tracefs tracefs, String event) {
    for (int attempt = 1; ; attempt++) {
      try {
        tracefs.command("cannot remove the probe " + event, "-:" + event);
        return;
      } catch (SystemCallException e) {
        if (e.is(Errno.ENOENT)) {
          return;
        }
        if (!e.is(Errno.EBUSY)) {
          throw e;
        }
        if (attempt == ATTEMPTS_WHILE_BUSY) {
          throw new FootfallException(e.getMessage() + "; something is still recording it");
        }
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }

  private static List<Matcher> ours(Tracefs tracefs) {
    List<Matcher> lines = new ArrayList<>();
    for (String line : tracefs.definitions()) {
      Matcher matcher = OURS.matcher(line);
      if (matcher.matches()) {
        lines.add(matcher);
      }
    }
    return lines;
  }

  private static boolean isOwnerAlive(Matcher line) {
    int pid = Integer.parseInt(line.group(OWNER));
    return Tasks.startTime(pid) == Long.parseLong(line.group(START)) && !Tasks.hasEnded(pid);
  }

  private static String ownNamespace() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString().replaceAll("\\D", "");
    } catch (IOException e) {
      return "0";
    }
  }
}
