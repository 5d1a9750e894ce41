package dev.footfall.internal.analysis.merged;

/**
 * An event with its unit. Unlike weights are never summed.
 *
 * @param isSecond whether this is another weighing of an event that is also kept in its own unit,
 *     as {@code --weight bytes} makes of a probe's hits
 */
public record EventKey(String name, String unit, boolean isSecond) implements Comparable<EventKey> {
  @Override
  public int compareTo(EventKey other) {
    int order = name.compareTo(other.name);
    order = order != 0 ? order : unit.compareTo(other.unit);
    return order != 0 ? order : Boolean.compare(isSecond, other.isSecond);
  }
}
