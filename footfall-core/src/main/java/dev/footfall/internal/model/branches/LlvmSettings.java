package dev.footfall.internal.model.branches;

import org.jspecify.annotations.Nullable;

/** How a profile for LLVM is made. The defaults are llvm-profgen's. Not thread-safe. */
public final class LlvmSettings implements Cloneable {
  /** A size or depth with no limit, or a count that the profile's own summary decides. */
  public static final int UNSET = -1;

  /** What becomes of the call chains that come with branches. */
  public enum Chains {
    /** They are used, but those that footfall unwound only for a binary with pseudo-probes. */
    AUTOMATIC,
    USED,
    /** They only rule out samples, as with llvm-profgen's {@code --ignore-stack-samples}. */
    MERGED,
    UNREAD
  }

  private static final int HOT_SHARE = 990_000;
  private static final int COLD_SHARE = 999_999;

  public Chains chains = Chains.AUTOMATIC;
  public boolean probes = true;
  public boolean zeroForAllFunctions;
  public boolean totalsFromCounts;
  public boolean trimCold;
  public boolean markAllPreInlined;
  public boolean hashedNames;
  public boolean symbolList;
  public boolean contextsInCounts;
  public boolean offsetsFromFirstSegment;
  public long hotCount = UNSET;
  public long coldCount = UNSET;

  public int recursionSize = UNSET;
  public int maxDepth = UNSET;
  public int maxCallDepth = UNSET;
  public int maxColdDepth = 1;
  public boolean inferTailCalls = true;
  public boolean nested = true;

  /** Null for the opposite of {@link #preInline}. */
  public @Nullable Boolean mergeCold;

  public boolean preInline = true;
  public boolean costInBytes = true;
  public int hotThreshold = 1500;
  public int coldThreshold;
  public int growthLimit = 12;
  public int minSizeLimit = 100;
  public int maxSizeLimit = 50_000;

  public long hotCountIn(CountSummary summary) {
    return hotCount == UNSET ? summary.smallestAt(HOT_SHARE) : hotCount;
  }

  public long coldCountIn(CountSummary summary) {
    return coldCount == UNSET ? summary.smallestAt(COLD_SHARE) : coldCount;
  }

  public LlvmSettings copy() {
    try {
      return (LlvmSettings) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
