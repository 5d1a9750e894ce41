package dev.footfall.internal.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a recording holds, without its samples' content.
 *
 * @param about facts about the machine and the run, by JSON name, in the order to show them
 * @param durationNanos from the first sample to the last
 * @param records counts by the type's name
 */
public record RecordingSummary(
    String name,
    Map<String, String> about,
    long samples,
    long lost,
    long durationNanos,
    List<EventSummary> events,
    List<CommandSamples> commands,
    List<FileSamples> files,
    Map<String, Long> records,
    long unknownRecords,
    List<Integer> unknownFeatures) {
  /**
   * One event.
   *
   * @param rate such as {@code 4000 Hz}
   * @param group the name of its group's leader, or null
   */
  public record EventSummary(
      String name, long samples, String rate, List<String> fields, @Nullable String group) {}

  /** How many samples, of all events, a command has. */
  public record CommandSamples(String name, long samples) {}

  /** How many samples, of all events, were in a file. */
  public record FileSamples(CodeFile file, long samples) {}
}
