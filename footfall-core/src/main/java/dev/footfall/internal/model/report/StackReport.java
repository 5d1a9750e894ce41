package dev.footfall.internal.model.report;

import dev.footfall.internal.model.stacks.StackProfile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Profiles with what their reader should know about them.
 *
 * @param title the inputs' names
 * @param profiles one for each event. Most formats show only the first.
 * @param leads one for each of those events that has one
 * @param listings the code of the hottest functions
 * @param remarks what was lost or could not be named, one line each
 */
public record StackReport(
    String title,
    List<StackProfile> profiles,
    List<Lead> leads,
    List<HotFunction> listings,
    List<String> remarks) {
  public StackProfile profile() {
    return profiles.getFirst();
  }

  public @Nullable Lead leadOf(StackProfile profile) {
    String event = profile.metric().event();
    return leads.stream().filter(lead -> lead.event().equals(event)).findFirst().orElse(null);
  }

  /** A profile without the time that threads spent idle. It is the same one if there is none. */
  public StackProfile working(StackProfile profile) {
    Lead lead = leadOf(profile);
    return lead == null ? profile : lead.working();
  }
}
