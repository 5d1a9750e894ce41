package dev.footfall.internal.model.report;

import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.WallState;
import java.util.List;

/**
 * What is shown first of an event whose leaves are no functions: of waits, and of allocations.
 *
 * @param event the name of its profile's event
 * @param working that profile without the time that threads spent idle; the same one if none did
 */
public record Lead(String event, Causes causes, StackProfile working) {
  public static final String ALLOCATIONS = "alloc";

  /** The events that lead a report, in their order. */
  public static final List<String> EVENTS = List.of(WallState.EVENT, ALLOCATIONS);
}
