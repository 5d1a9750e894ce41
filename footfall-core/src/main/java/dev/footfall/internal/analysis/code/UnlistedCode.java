package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.ObjectLongHashMap;
import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.runtime.known.Runtimes;
import org.jspecify.annotations.Nullable;

/** Of the code that has samples and no function to list, the file or memory that has the most. */
final class UnlistedCode {
  private final ObjectLongHashMap<String> weightsByPath = new ObjectLongHashMap<>();
  private @Nullable CodeObject heaviest;
  private long weight;

  void add(CodeObject object, long more) {
    long sum = weightsByPath.addTo(object.path(), more);
    if (heaviest == null || sum > weight) {
      heaviest = object;
      weight = sum;
    }
  }

  long weight() {
    return weight;
  }

  /** What it is and the cure, after {@code lead}. Empty if there is none. */
  String describe(String lead) {
    if (heaviest == null) {
      return "";
    }
    String why =
        heaviest instanceof NamedPlace named && !named.names().isEmpty()
            ? "a merged profile has only the names of its code; annotate a recording"
            : Runtimes.whyUnnamed(heaviest);
    return lead + Text.printable(heaviest.path() + ": " + why);
  }
}
