package dev.footfall.internal.analysis.naming;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Sums up the frames that have no name, by file and cause, and tells the user the cure. */
public final class UnnamedAccount {
  private static final int MAX_LINES = 6;

  /** A file is mentioned only if one sample in this many has an unnamed frame in it. */
  private static final int SAMPLES_PER_TOLD = 100;

  /** Stripped libraries are everywhere, so one is mentioned only from one leaf in this many. */
  private static final int SAMPLES_PER_TOLD_IF_STRIPPED = 20;

  private static final int FEWEST_IF_STRIPPED = 5;

  private static final class Gap {
    final String path;
    final String reason;
    final boolean rejected;
    final boolean stripped;
    long leafSamples;
    long samples;
    long lastStack = -1;

    Gap(CodeObject object) {
      path = object.path();
      reason = Runtimes.whyUnnamed(object);
      rejected = object instanceof MappedFile file && file.isRejected();
      stripped = object instanceof MappedFile file && file.binary() != null;
    }

    boolean matters(long totalSamples) {
      return stripped
          ? leafSamples >= FEWEST_IF_STRIPPED
              && leafSamples * SAMPLES_PER_TOLD_IF_STRIPPED >= totalSamples
          : rejected || samples * SAMPLES_PER_TOLD >= totalSamples;
    }
  }

  private final IdentityHashMap<CodeObject, Gap> gapByObject = new IdentityHashMap<>();
  private final Map<String, Gap> gapByText = new HashMap<>();
  private long stackNumber;
  private long stackSamples;
  private long totalSamples;

  public void beginStack(long samples) {
    stackNumber++;
    stackSamples = samples;
    totalSamples += samples;
  }

  /** The current stack has an unnamed frame in {@code object}. */
  public void add(CodeObject object, boolean isLeaf) {
    Gap gap = gapByObject.computeIfAbsent(object, this::gapOf);
    gap.leafSamples += isLeaf ? stackSamples : 0;
    if (gap.lastStack != stackNumber) {
      gap.lastStack = stackNumber;
      gap.samples += stackSamples;
    }
  }

  /** Lets go of an input's code, whose symbols would otherwise stay in memory. Its sums stay. */
  public void endInput() {
    gapByObject.clear();
  }

  /** Tells the largest gaps that matter, and every file that was found but could not be used. */
  public void report(Diagnostics diagnostics) {
    List<Gap> gaps = new ArrayList<>(gapByText.values());
    gaps.removeIf(gap -> !gap.matters(totalSamples));
    gaps.sort(UnnamedAccount::largestFirst);
    int untold = 0;
    long untoldLeaves = 0;
    for (int i = 0; i < gaps.size(); i++) {
      Gap gap = gaps.get(i);
      if (i < MAX_LINES || gap.rejected) {
        diagnostics.warn(gap.path + ": " + share(gap) + ": " + gap.reason);
      } else {
        untold++;
        untoldLeaves += gap.leafSamples;
      }
    }
    if (untold > 0) {
      diagnostics.warn(
          Text.count(untold, "more file")
              + " with unnamed frames, and "
              + Text.percent(untoldLeaves, totalSamples)
              + " of the samples; --sort file lists them");
    }
  }

  private Gap gapOf(CodeObject object) {
    Gap gap = new Gap(object);
    return gapByText.computeIfAbsent(gap.path + '\0' + gap.reason, _ -> gap);
  }

  private static int largestFirst(Gap a, Gap b) {
    if (a.leafSamples != b.leafSamples) {
      return Long.compare(b.leafSamples, a.leafSamples);
    }
    return a.samples != b.samples
        ? Long.compare(b.samples, a.samples)
        : (a.path + a.reason).compareTo(b.path + b.reason);
  }

  private String share(Gap gap) {
    boolean ofLeaves =
        gap.leafSamples > 0
            && (gap.samples == gap.leafSamples
                || gap.leafSamples * SAMPLES_PER_TOLD >= totalSamples);
    long count = ofLeaves ? gap.leafSamples : gap.samples;
    String what = Text.count(count, "sample") + " (" + Text.percent(count, totalSamples) + ")";
    return ofLeaves ? what + " unnamed" : "unnamed callers in " + what;
  }
}
