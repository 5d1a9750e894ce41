package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.report.IdleWaits.Wait;
import dev.footfall.internal.analysis.report.ProgramCallers.Caller;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.report.Causes;
import dev.footfall.internal.model.report.Causes.Kind;
import dev.footfall.internal.model.report.Causes.Row;
import dev.footfall.internal.model.report.Lead;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.runtime.FrameRole;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Prepares the events that a user records to ask a question: {@code wall} and {@code alloc}. */
final class Leads {
  private Leads() {}

  /** The same events, with these first. */
  static List<String> inOrder(List<String> events) {
    List<String> ordered = new ArrayList<>(Lead.EVENTS);
    ordered.retainAll(events);
    boolean hasLead = !ordered.isEmpty();
    events.stream().filter(event -> !Lead.EVENTS.contains(event)).forEach(ordered::add);
    // In a pprof profile of several events, this is no event but the first one's count.
    if (hasLead && ordered.remove("samples")) {
      ordered.add("samples");
    }
    return ordered;
  }

  static int countIn(List<String> events) {
    return (int) events.stream().filter(Lead.EVENTS::contains).count();
  }

  /**
   * Gives a sleep that a runtime makes of a lock's system call its own reason. Any other event's
   * profile is left as it is.
   */
  static StackProfile refined(StackProfile profile) {
    if (!isWall(profile)) {
      return profile;
    }
    ProgramCallers callers = new ProgramCallers(profile);
    IntFunction<Location> leaves =
        stack -> {
          Location leaf = leafOf(profile, stack);
          if (stateOf(leaf) != WallState.LOCK || callers.of(stack).role() != FrameRole.SLEEPS) {
            return leaf;
          }
          String name = WallState.SLEEP.frame();
          return new Location(leaf.file(), 0, List.of(new Frame(name, name, null, 0, false)));
        };
    return copy(profile, _ -> true, leaves);
  }

  /** Null for an event that has none. */
  static @Nullable Lead of(StackProfile profile) {
    if (isWall(profile)) {
      return ofWaits(profile);
    }
    return profile.metric().event().equals(Lead.ALLOCATIONS) ? ofAllocations(profile) : null;
  }

  /** Other profilers call an event so too, whose stacks have no reasons. */
  private static boolean isWall(StackProfile profile) {
    return profile.metric().event().equals(WallState.EVENT)
        && profile.locations().stream().anyMatch(at -> stateOf(at) != WallState.RUNNING);
  }

  private static Lead ofWaits(StackProfile profile) {
    ProgramCallers callers = new ProgramCallers(profile);
    List<Wait> waits = new ArrayList<>();
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      ThreadLabel thread = profile.threads().get(profile.thread(stack));
      String pool = Objects.requireNonNullElse(thread.pool(), thread.command());
      WallState state = stateOf(leafOf(profile, stack));
      waits.add(new Wait(state, callers.of(stack), pool, profile.weight(stack)));
    }
    BitSet idle = IdleWaits.among(waits);
    List<Row> rows = new ArrayList<>();
    for (int stack = 0; stack < waits.size(); stack++) {
      rows.add(rowOf(waits.get(stack), idle.get(stack)));
    }
    StackProfile working =
        idle.isEmpty()
            ? profile
            : copy(profile, stack -> !idle.get(stack), stack -> leafOf(profile, stack));
    return new Lead(WallState.EVENT, sum(rows), working);
  }

  private static Row rowOf(Wait wait, boolean isIdle) {
    if (wait.state().isOnCpu()) {
      return new Row(Kind.ON_CPU, "", "", "", "", wait.weight());
    }
    // Where a thread was pre-empted is chance. Its stacks have that all the same.
    boolean hasCause = wait.state() != WallState.RUNNABLE;
    return new Row(
        isIdle ? Kind.IDLE : Kind.WORK,
        wait.state().reason(),
        hasCause ? wait.caller().function() : "",
        hasCause ? wait.caller().through() : "",
        wait.pool(),
        wait.weight());
  }

  private static Lead ofAllocations(StackProfile profile) {
    ProgramCallers callers = new ProgramCallers(profile);
    List<Row> rows = new ArrayList<>();
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      Caller caller = callers.of(stack);
      String type = leafOf(profile, stack).frames().getFirst().function();
      rows.add(
          new Row(Kind.WORK, type, caller.function(), caller.through(), "", profile.weight(stack)));
    }
    return new Lead(Lead.ALLOCATIONS, sum(rows), profile);
  }

  private static Causes sum(List<Row> rows) {
    Map<Row, Long> weights = new LinkedHashMap<>();
    for (Row row : rows) {
      weights.merge(weighing(row, 0), row.weight(), Long::sum);
    }
    return new Causes(
        weights.entrySet().stream()
            .map(entry -> weighing(entry.getKey(), entry.getValue()))
            .sorted(Comparator.comparingLong(Row::weight).reversed())
            .toList());
  }

  private static Row weighing(Row row, long weight) {
    return new Row(row.kind(), row.what(), row.function(), row.through(), row.pool(), weight);
  }

  private static Location leafOf(StackProfile profile, int stack) {
    return profile.locations().get(profile.location(stack, 0));
  }

  private static WallState stateOf(Location leaf) {
    WallState state = WallState.ofFrame(leaf.frames().getFirst().function());
    return state == null ? WallState.RUNNING : state;
  }

  private static StackProfile copy(
      StackProfile profile, IntPredicate keeps, IntFunction<Location> leaves) {
    StackProfile.Builder copy = new StackProfile.Builder();
    int[] locations = new int[profile.locations().size()];
    Arrays.fill(locations, -1);
    int[] numbers = new int[profile.stackCount()];
    Arrays.fill(numbers, -1);
    for (int stack = 0; stack < numbers.length; stack++) {
      if (!keeps.test(stack)) {
        continue;
      }
      int[] elements = new int[1 + profile.depth(stack)];
      elements[0] = copy.thread(profile.threads().get(profile.thread(stack)));
      elements[1] = copy.location(leaves.apply(stack));
      for (int level = 1; level < profile.depth(stack); level++) {
        int location = profile.location(stack, level);
        if (locations[location] < 0) {
          locations[location] = copy.location(profile.locations().get(location));
        }
        elements[1 + level] = locations[location];
      }
      numbers[stack] =
          copy.add(elements, elements.length, profile.samples(stack), profile.weight(stack));
    }
    copy.addTimes(profile.times(), numbers);
    return copy.build(profile.metric()).withOrigin(profile.origin());
  }
}
