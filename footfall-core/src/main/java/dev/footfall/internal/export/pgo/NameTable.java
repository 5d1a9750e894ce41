package dev.footfall.internal.export.pgo;

import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.model.branches.SourceProfile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Numbers every name in a profile, in alphabetical order. */
final class NameTable {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> names;

  /** The table holds {@code reserved} too. */
  NameTable(SourceProfile profile, boolean withVtables, String... reserved) {
    List.of(reserved).forEach(this::add);
    profile.forEachInstance(function -> {
      add(function.name());
      function.context().forEach(frame -> add(frame.function()));
      for (Site site : function.sites()) {
        site.targets().forEach(target -> add(target.getKey()));
        if (withVtables) {
          site.vtables().keySet().forEach(this::add);
        }
      }
    });
    names = new ArrayList<>(numbers.keySet());
    names.sort(null);
    for (int i = 0; i < names.size(); i++) {
      numbers.put(names.get(i), i);
    }
  }

  List<String> names() {
    return names;
  }

  int numberOf(String name) {
    return Objects.requireNonNull(numbers.get(name));
  }

  private void add(String name) {
    numbers.put(name, 0);
  }
}
