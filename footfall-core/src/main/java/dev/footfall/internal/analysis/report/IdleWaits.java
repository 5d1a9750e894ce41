package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.report.ProgramCallers.Caller;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.runtime.FrameRole;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Tells waiting for work from waiting in the middle of it. Known functions decide. Where there is
 * none, shape does: a thread waits for work in its outer loop, so that is its shallowest wait.
 */
final class IdleWaits {
  /** An outer loop is no deeper than this, in frames of the program's own. */
  private static final int DEEPEST_LOOP = 12;

  /** A pool may park some threads in a second queue, up to this much deeper. */
  private static final int SECOND_LOOP = 3;

  /** Threads that sleep or read this much of their lives at one place do nothing else. */
  private static final double NEARLY_ALWAYS = 0.95;

  private static final Pattern SAYS_IDLE =
      Pattern.compile("(?i)idle|a?wait_?(for_?)?(task|work|job)(?!er)|(get|next)_?(task|job)");

  /** One stack. */
  record Wait(WallState state, Caller caller, String pool, long weight) {}

  /** Threads with one name may have different jobs, which begin in different functions. */
  private record Job(String pool, String root) {}

  private record Place(Job job, String function, int depth) {}

  private final Map<Job, Integer> shallowest = new HashMap<>();
  private final Map<Job, Long> lives = new HashMap<>();
  private final Map<Place, Long> spent = new HashMap<>();

  private IdleWaits(List<Wait> waits) {
    for (Wait wait : waits) {
      Place place = placeOf(wait);
      lives.merge(place.job, wait.weight, Long::sum);
      if (mayBeIdle(wait)) {
        shallowest.merge(place.job, place.depth, Math::min);
        spent.merge(place, wait.weight, Long::sum);
      }
    }
  }

  /** The indexes of those that are idle. */
  static BitSet among(List<Wait> waits) {
    IdleWaits all = new IdleWaits(waits);
    BitSet idle = new BitSet();
    for (int i = 0; i < waits.size(); i++) {
      idle.set(i, all.isIdle(waits.get(i)));
    }
    return idle;
  }

  private static Place placeOf(Wait wait) {
    Caller caller = wait.caller;
    return new Place(new Job(wait.pool, caller.root()), caller.function(), caller.depth());
  }

  private static boolean mayBeIdle(Wait wait) {
    return switch (wait.state) {
      case SLEEP, LOCK, POLL, NETWORK, PIPE, CHILD, OTHER ->
          wait.caller.role() != FrameRole.TAKES_LOCK
              && wait.caller.role() != FrameRole.AWAITS_RESULT;
      default -> false;
    };
  }

  private boolean isIdle(Wait wait) {
    if (!mayBeIdle(wait)) {
      return false;
    }
    Caller caller = wait.caller;
    if (caller.role() == FrameRole.AWAITS_WORK
        || caller.depth() == 0
        || SAYS_IDLE.matcher(simpleName(caller.function())).find()) {
      return true;
    }
    Place place = placeOf(wait);
    int loop = Math.min(DEEPEST_LOOP, shallowest.getOrDefault(place.job, 0));
    if (wait.state == WallState.CHILD) {
      return place.depth <= DEEPEST_LOOP && !caller.isInTask(); // the child's own time is there
    }
    if (caller.role() == FrameRole.AWAITS_ITEM) {
      return place.depth <= loop + SECOND_LOOP;
    }
    if (place.depth > loop || caller.isInTask()) {
      return false;
    }
    return wait.state == WallState.LOCK
        || spent.getOrDefault(place, 0L) >= NEARLY_ALWAYS * lives.getOrDefault(place.job, 0L);
  }

  private static String simpleName(String function) {
    int arguments = function.indexOf('(');
    String name = arguments < 0 ? function : function.substring(0, arguments);
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf(':')) + 1);
  }
}
