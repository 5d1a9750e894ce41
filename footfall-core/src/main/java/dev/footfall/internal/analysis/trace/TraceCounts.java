package dev.footfall.internal.analysis.trace;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.RangeCounter;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.symbols.Binary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The exact range and branch counts of a trace, for each binary in its link-time addresses. */
public final class TraceCounts implements RangeCounter.Totals {
  /** Where the counts of a code object go. */
  private record Home(CodeObject object, @Nullable Binary binary, BranchCounts counts) {
    long linked(Mapping mapping, long address) {
      return binary == null ? address : binary.linkAddress(mapping.offsetOf(address));
    }
  }

  private final String name;
  private final Map<Binary, BranchCounts> byBinary = new HashMap<>();
  private final Map<MappedFile, Binary> files = new HashMap<>();

  /** Raw and generated code, which was never linked, at the addresses where it ran. */
  private final BranchCounts unlinked = new BranchCounts();

  /** Nearly every count is in the same code as the one before. */
  private @Nullable Home lastHome;

  private TraceCounts(String name) {
    this.name = name;
  }

  public static TraceCounts count(TraceInput input, SampleFilter filter) {
    TraceCounts counts = new TraceCounts(input.trace().name());
    RangeCounter counter = new RangeCounter(counts);
    input.decode(filter, counter);
    counter.finish();
    return counts;
  }

  /**
   * The counts of one binary, whose code is read from it wherever {@code isIt} says that it ran.
   */
  public static BranchCounts of(
      Binary binary, Predicate<CodeObject> isIt, TraceInput input, SampleFilter filter) {
    for (Mapping mapping : input.trace().image().mappings()) {
      if (mapping.object() instanceof MappedFile file && isIt.test(file)) {
        file.identifyAs(binary);
      }
    }
    return count(input, filter).byBinary.getOrDefault(binary, new BranchCounts());
  }

  /** Visits each binary that ran, by the first of its paths. */
  public void forEachBinary(BiConsumer<MappedFile, BranchCounts> visitor) {
    Set<Binary> seen = new HashSet<>();
    files.entrySet().stream()
        .sorted(Comparator.comparing(file -> file.getKey().path()))
        .filter(file -> seen.add(file.getValue()))
        .forEach(file -> visitor.accept(file.getKey(), homeOf(file.getKey()).counts));
  }

  /** The counts of the only binary that ran or, if none did, of the other code. */
  public BranchCounts ofOnlyBinary() {
    List<String> paths = new ArrayList<>();
    BranchCounts only = unlinked;
    for (Map.Entry<MappedFile, Binary> file : files.entrySet()) {
      BranchCounts counts = homeOf(file.getKey()).counts;
      if (!file.getKey().path().startsWith("[")
          && counts.ranges().size() > 0
          && !paths.contains(file.getValue().path().toString())) {
        paths.add(file.getValue().path().toString());
        only = counts;
      }
    }
    if (paths.size() > 1) {
      paths.sort(null);
      throw new FootfallException(
          name + ": several binaries ran; choose one with --binary: " + String.join(", ", paths));
    }
    return only;
  }

  @Override
  public void range(Mapping mapping, long first, long last, long count) {
    Home home = homeOf(mapping.object());
    home.counts.addRange(home.linked(mapping, first), home.linked(mapping, last), count);
  }

  @Override
  public void branch(
      DecodedBlock source, @Nullable Mapping targetMapping, long target, long count) {
    Home home = homeOf(source.mapping().object());
    long from = home.linked(source.mapping(), source.last());
    if (targetMapping == null) {
      home.counts.addBranch(from, BranchCounts.EXTERNAL, count);
      return;
    }
    Home away = homeOf(targetMapping.object());
    long to = away.linked(targetMapping, target);
    if (away.counts == home.counts) {
      home.counts.addBranch(from, to, count);
    } else {
      home.counts.addBranch(from, BranchCounts.EXTERNAL, count);
      away.counts.addBranch(BranchCounts.EXTERNAL, to, count);
    }
  }

  private Home homeOf(CodeObject object) {
    if (lastHome == null || !lastHome.object.equals(object)) {
      lastHome = findHome(object);
    }
    return lastHome;
  }

  private Home findHome(CodeObject object) {
    Binary binary = object instanceof MappedFile file ? file.binary() : null;
    if (binary == null) {
      return new Home(object, null, unlinked);
    }
    files.put((MappedFile) object, binary);
    return new Home(object, binary, byBinary.computeIfAbsent(binary, _ -> new BranchCounts()));
  }
}
