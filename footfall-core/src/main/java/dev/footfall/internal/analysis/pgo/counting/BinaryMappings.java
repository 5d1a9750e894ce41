package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one input's mappings say about the target, and so why its samples may have missed. */
final class BinaryMappings {
  private static final int NAMES_TO_LIST = 5;

  private final ProfiledBinary target;
  private final String input;
  private final boolean hasMappings;
  private final Set<String> otherFiles = new LinkedHashSet<>();
  private boolean isMapped;
  private @Nullable CodeObject otherBuild;

  BinaryMappings(ProfiledBinary target, String input, CodeImage image) {
    this.target = target;
    this.input = input;
    hasMappings = !image.mappings().isEmpty();
    for (Mapping mapping : image.mappings()) {
      CodeObject object = mapping.object();
      if (target.is(object)) {
        isMapped = true;
      } else if (target.isNamed(object)) {
        otherBuild = object;
      } else if (mapping.executable() && object instanceof MappedFile) {
        otherFiles.add(Text.baseName(object.path()));
      }
    }
  }

  /** Whether addresses that no mapping covers can be taken as the target's link-time ones. */
  boolean trustsUnmapped() {
    return !hasMappings || (isMapped && target.isFixed());
  }

  void warnOfDoubts(BinaryCounts counts, Diagnostics diagnostics) {
    if (!hasMappings && !target.isFixed()) {
      diagnostics.warn(
          input
              + ": has no mmap events, so its addresses are taken as link-time ones;"
              + " add --show-mmap-events to perf script");
    }
    if (counts.isDoubtful()) {
      diagnostics.warn(
          input
              + ": "
              + Text.percent(counts.misplaced, counts.checked)
              + " of its addresses are no instruction of "
              + target.name()
              + "; check that this is the build that ran");
    }
    if (otherBuild != null) {
      diagnostics.warn(
          input + ": also ran another build of " + otherBuild.path() + ", which is left out");
    }
  }

  String whyNothing(BinaryCounts counts, boolean loadsOnly) {
    if (loadsOnly ? counts.loadSamples == 0 : counts.samples == 0 && counts.loadSamples == 0) {
      return input
          + (loadsOnly
              ? ": has no samples with a data address; record loads with perf record -d"
              : ": has no samples");
    }
    return input + ": has no samples in " + target.name() + cause(counts);
  }

  private String cause(BinaryCounts counts) {
    if (!isMapped && otherBuild != null && otherBuild.buildId() == null) {
      return ", which is the wrong binary: its code or its symbols differ from those that ran";
    }
    if (!isMapped && otherBuild != null) {
      return ", which is the wrong binary: its build id is "
          + Objects.requireNonNullElse(target.binary().buildId(), "missing")
          + ", and the recorded one is "
          + otherBuild.buildId();
    }
    if (!hasMappings && !target.isFixed()) {
      return ", and no mmap events to say where it was; add --show-mmap-events to perf script";
    }
    if (hasMappings && !isMapped) {
      List<String> some = otherFiles.stream().limit(NAMES_TO_LIST).toList();
      return ", which may be the wrong binary: no mapped file has its build id or name (there are "
          + (some.isEmpty() ? "none" : String.join(", ", some))
          + (some.size() < otherFiles.size() ? " and more)" : ")");
    }
    if (counts.bogusRecords > 0) {
      return " that fit its code, so it is the wrong binary or was rebuilt; give the one that ran";
    }
    return counts.samples > 0 && counts.dropped(BinaryCounts.Drop.FILTERED) == counts.samples
        ? " that pass --pid and the other filters"
        : "; profile a run that spends time in it";
  }
}
