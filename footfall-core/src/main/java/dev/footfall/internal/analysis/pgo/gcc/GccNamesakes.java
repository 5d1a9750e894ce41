package dev.footfall.internal.analysis.pgo.gcc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.model.branches.GccProfile;
import dev.footfall.internal.model.branches.SourceProfile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Settles which function a name in GCC's profile stands for. Version 3 of the file tells static
 * namesakes apart by their source files. Otherwise the hottest keeps the name, since a mixture
 * would be wrong for all.
 */
final class GccNamesakes {
  /** GCC takes this suffix off again, and matches the rest together with the file. */
  private static final String NUMBERED = ".lto_priv.";

  /** What tells the functions of the source apart. */
  record Origin(String name, String file, int firstLine) {}

  private final Map<Origin, FunctionCounts> functions;
  private final Map<String, FunctionCounts> chosen = new HashMap<>();
  private final Map<String, String> files = new HashMap<>();

  private GccNamesakes(Map<Origin, FunctionCounts> functions) {
    this.functions = functions;
  }

  static GccProfile resolve(Map<Origin, FunctionCounts> functions, GccDialect dialect) {
    GccNamesakes names = new GccNamesakes(functions);
    for (List<Origin> namesakes : names.hottestFirst().values()) {
      if (dialect.fileVersion() >= 3
          && namesakes.stream().map(Origin::file).distinct().count() > 1) {
        names.addByFile(namesakes);
      } else {
        names.add(names.countsOf(namesakes.getFirst()));
      }
    }
    SourceProfile counts = SourceProfile.of(names.chosen.values(), Set.of());
    return new GccProfile(counts, dialect.fileVersion(), names.files);
  }

  private Map<String, List<Origin>> hottestFirst() {
    return functions.keySet().stream()
        .filter(origin -> countsOf(origin).total() > 0)
        .sorted(
            Comparator.comparingLong((Origin origin) -> -countsOf(origin).total())
                .thenComparing(Origin::name)
                .thenComparing(Origin::file)
                .thenComparingInt(Origin::firstLine))
        .collect(groupingBy(Origin::name, LinkedHashMap::new, toList()));
  }

  private void addByFile(List<Origin> namesakes) {
    Set<String> taken = new HashSet<>();
    for (Origin origin : namesakes) {
      if (!origin.file.isEmpty() && taken.add(origin.file)) {
        FunctionCounts numbered = new FunctionCounts(origin.name + NUMBERED + taken.size());
        numbered.addAll(countsOf(origin));
        files.put(numbered.name(), origin.file);
        add(numbered);
      }
    }
  }

  /** Functions that differ only in a suffix which GCC drops must share one profile. */
  private void add(FunctionCounts function) {
    // Samples rarely catch the one call of main, and GCC takes what is never called as cold.
    function.addEntries(function.entries() == 0 ? 1 : 0);
    FunctionCounts hotter = chosen.putIfAbsent(function.name(), function);
    if (hotter != null) {
      addMissingLines(function, hotter);
    }
  }

  private FunctionCounts countsOf(Origin origin) {
    return requireNonNull(functions.get(origin));
  }

  private static void addMissingLines(FunctionCounts from, FunctionCounts to) {
    for (Site theirs : from.sites()) {
      Site ours = to.site(theirs.line(), (int) theirs.discriminator());
      if (!ours.hasCount()) {
        ours.raiseTo(theirs.count());
        theirs.targets().forEach(target -> ours.addTarget(target.getKey(), target.getValue()));
      }
      theirs.inlined().forEach(callee -> addMissingLines(callee, ours.inline(callee.name())));
    }
  }
}
