package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.model.stacks.Metric;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An opened input whose stacks can be counted. */
public interface StackSource {
  String name();

  /** The events that have samples. The first is shown unless another is asked for. */
  List<String> events();

  /**
   * What an event's stacks are weighed in, by its name with or without modifiers. Null if there is
   * no such event. Fails if it cannot be weighed as the user asked.
   */
  @Nullable Metric metricOf(String event);

  /**
   * Asks for the stacks of an event that has a {@link #metricOf metric}. Ask for all events before
   * getting the counts of any, so that the input is read once, and get each only once.
   */
  Supplier<StackCounts> count(String event);
}
