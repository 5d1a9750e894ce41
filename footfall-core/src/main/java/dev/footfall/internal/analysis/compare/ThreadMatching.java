package dev.footfall.internal.analysis.compare;

import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names threads so that neither a pool's numbers nor a renamed binary make every stack new. */
final class ThreadMatching {
  private static final Pattern NUMBERS = Pattern.compile("\\d+");

  private final Set<String> onBothSides;
  private final @Nullable String onlyName;

  ThreadMatching(List<StackProfile> before, List<StackProfile> after) {
    Set<String> earlier = commands(before);
    SequencedSet<String> later = commands(after);
    onBothSides = new LinkedHashSet<>(later);
    onBothSides.retainAll(earlier);
    boolean areUnrelated =
        Collections.disjoint(
            earlier.stream().map(ThreadMatching::withoutNumbers).toList(),
            later.stream().map(ThreadMatching::withoutNumbers).toList());
    onlyName = areUnrelated ? later.getFirst() : null;
  }

  String nameOf(String command) {
    if (onlyName != null) {
      return onlyName;
    }
    return onBothSides.contains(command) ? command : withoutNumbers(command);
  }

  private static String withoutNumbers(String command) {
    return NUMBERS.matcher(command).replaceAll("*");
  }

  private static SequencedSet<String> commands(List<StackProfile> profiles) {
    SequencedSet<String> commands = new LinkedHashSet<>();
    for (StackProfile profile : profiles) {
      for (ThreadLabel thread : profile.threads()) {
        commands.add(thread.command());
      }
    }
    return commands;
  }
}
