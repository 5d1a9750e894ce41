package dev.footfall.internal.model.report;

import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.List;

/**
 * Profiles with what their reader should know about them.
 *
 * @param title the inputs' names
 * @param profiles one for each event. Most formats show only the first.
 * @param listings the annotated code of the hottest functions
 * @param remarks what was lost or could not be named, one line each
 */
public record StackReport(
    String title, List<StackProfile> profiles, List<Listing> listings, List<String> remarks) {
  public StackProfile profile() {
    return profiles.getFirst();
  }
}
