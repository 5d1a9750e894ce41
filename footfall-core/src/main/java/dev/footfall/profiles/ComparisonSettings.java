package dev.footfall.profiles;

import dev.footfall.ComparisonBasis;
import dev.footfall.internal.analysis.compare.DiffOptions;
import dev.footfall.internal.facade.Arguments;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of a {@link ProfileReader} that only a comparison has. */
final class ComparisonSettings {
  private @Nullable ComparisonBasis basis;
  private List<Double> workBefore = List.of();
  private List<Double> workAfter = List.of();
  private boolean normalize = true;

  void setNormalize(boolean enabled) {
    normalize = enabled;
  }

  void setByShare() {
    basis = ComparisonBasis.SHARE;
  }

  void setWork(List<? extends Number> before, List<? extends Number> after) {
    List<Double> earlier = units(before);
    workAfter = units(after);
    workBefore = earlier;
    basis = ComparisonBasis.UNIT_OF_WORK;
  }

  DiffOptions optionsFor(List<Path> before, List<Path> after, boolean byLine) {
    List<Double> work = new ArrayList<>();
    if (basis == ComparisonBasis.UNIT_OF_WORK) {
      work.addAll(forEachRun(workBefore, before));
      work.addAll(forEachRun(workAfter, after));
    }
    return new DiffOptions(basis, work, normalize, byLine);
  }

  private static List<Double> units(List<? extends Number> work) {
    List<Double> units =
        Arguments.some("amount of work", work).stream().map(Number::doubleValue).toList();
    if (!units.stream().allMatch(each -> each > 0 && Double.isFinite(each))) {
      throw new IllegalArgumentException("amounts of work must be above 0, not " + work);
    }
    return units;
  }

  private static List<Double> forEachRun(List<Double> work, List<Path> runs) {
    if (work.size() != 1 && work.size() != runs.size()) {
      throw new IllegalArgumentException(
          work.size() + " amounts of work were given for " + runs + "; give one, or one for each");
    }
    return work.size() == 1 ? Collections.nCopies(runs.size(), work.getFirst()) : work;
  }
}
