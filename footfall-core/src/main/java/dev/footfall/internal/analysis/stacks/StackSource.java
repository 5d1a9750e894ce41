package dev.footfall.internal.analysis.stacks;

import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.TimeDetail;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An opened input whose stacks can be counted, one event at a time. */
public interface StackSource {
  /**
   * One event's stacks, which several threads may have counted.
   *
   * @param shares their times count from the input's first sample
   */
  record Counted(Metric metric, Places places, List<StackCounts> shares) {}

  String name();

  /** The events that have samples. The first is shown unless another is asked for. */
  List<String> events();

  /**
   * The stacks of an event, by its name with or without modifiers. Null if there is no such event.
   */
  @Nullable Counted count(String event, StackOptions options, TimeDetail times);
}
