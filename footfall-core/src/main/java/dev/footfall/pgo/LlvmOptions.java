package dev.footfall.pgo;

import dev.footfall.internal.model.branches.LlvmSettings;
import dev.footfall.internal.model.branches.LlvmSettings.Chains;

/**
 * How a profile for clang is made, for {@link PgoReader#llvm}. The defaults are llvm-profgen's, and
 * each method names its flag. A number out of range is an {@link IllegalArgumentException}. Not
 * thread-safe.
 */
public final class LlvmOptions {
  /** A size or a depth without a limit. */
  public static final int UNLIMITED = -1;

  final LlvmSettings settings = new LlvmSettings();

  /** The defaults. */
  public LlvmOptions() {}

  /** Whether a binary's pseudo-probes are used. False is {@code --use-dwarf-correlation}. */
  public LlvmOptions probes(boolean enabled) {
    settings.probes = enabled;
    return this;
  }

  /**
   * Whether counts are kept apart by their callers, where samples have call chains. By default they
   * are, but for footfall's own recordings only if the binary has pseudo-probes.
   */
  public LlvmOptions contexts(boolean enabled) {
    settings.chains = enabled ? Chains.USED : Chains.UNREAD;
    return this;
  }

  /**
   * {@code --ignore-stack-samples}: no contexts, and no samples whose chain of frame pointers is in
   * doubt.
   */
  public LlvmOptions ignoreStackSamples() {
    settings.chains = Chains.MERGED;
    return this;
  }

  /** {@code --compress-recursion}: the longest repeating run of frames that is collapsed. */
  public LlvmOptions compressRecursion(int frames) {
    settings.recursionSize = atLeast(UNLIMITED, frames);
    return this;
  }

  /** {@code --csprof-max-context-depth}: how many callers a context keeps, inlined ones too. */
  public LlvmOptions maxContextDepth(int callers) {
    settings.maxDepth = atLeast(UNLIMITED, callers);
    return this;
  }

  /** {@code --csprof-max-unsymbolized-context-depth}: how many real calls a context keeps. */
  public LlvmOptions maxUnsymbolizedContextDepth(int calls) {
    settings.maxCallDepth = atLeast(UNLIMITED, calls);
    return this;
  }

  /** {@code --infer-missing-frames}: whether callers that made a tail call are put back. */
  public LlvmOptions inferMissingFrames(boolean enabled) {
    settings.inferTailCalls = enabled;
    return this;
  }

  /** {@code --csprof-merge-cold-context}. By default they merge only without the pre-inliner. */
  public LlvmOptions mergeColdContexts(boolean enabled) {
    settings.mergeCold = enabled;
    return this;
  }

  /** {@code --csprof-max-cold-context-depth}: the frames that a merged context keeps, from 1. */
  public LlvmOptions maxColdContextDepth(int frames) {
    settings.maxColdDepth = atLeast(1, frames);
    return this;
  }

  /** {@code --trim-cold-profile}: whether cold functions and contexts are left out. */
  public LlvmOptions trimCold(boolean enabled) {
    settings.trimCold = enabled;
    return this;
  }

  /** {@code --profile-summary-hot-count}: a context with a smaller total is cold. */
  public LlvmOptions hotCount(long count) {
    settings.hotCount = atLeast(0, count);
    return this;
  }

  /** {@code --profile-summary-cold-count}: a call that is no more frequent is cold. */
  public LlvmOptions coldCount(long count) {
    settings.coldCount = atLeast(0, count);
    return this;
  }

  /** {@code --gen-cs-nested-profile}: whether contexts nest as inlined calls, or are listed. */
  public LlvmOptions nested(boolean enabled) {
    settings.nested = enabled;
    return this;
  }

  /** {@code --csspgo-preinliner}: whether the profile decides which calls are inlined. */
  public LlvmOptions preInline(boolean enabled) {
    settings.preInline = enabled;
    return this;
  }

  /** {@code --use-context-cost-for-preinliner}: whether a size is in bytes, or in positions. */
  public LlvmOptions costInBytes(boolean enabled) {
    settings.costInBytes = enabled;
    return this;
  }

  /** {@code --sample-profile-hot-inline-threshold}: the hottest callee's size, in 100 bytes. */
  public LlvmOptions hotInlineThreshold(int threshold) {
    settings.hotThreshold = atLeast(0, threshold);
    return this;
  }

  /** {@code --sample-profile-cold-inline-threshold}: a smaller cold callee is inlined. */
  public LlvmOptions coldInlineThreshold(int bytes) {
    settings.coldThreshold = atLeast(0, bytes);
    return this;
  }

  /** {@code --sample-profile-inline-growth-limit}: the factor by which a function may grow. */
  public LlvmOptions inlineGrowthLimit(int factor) {
    settings.growthLimit = atLeast(0, factor);
    return this;
  }

  /** {@code --sample-profile-inline-limit-min}: the size that any function may grow to. */
  public LlvmOptions inlineLimitMin(int bytes) {
    settings.minSizeLimit = atLeast(0, bytes);
    return this;
  }

  /** {@code --sample-profile-inline-limit-max}: the size at which all growth stops. */
  public LlvmOptions inlineLimitMax(int bytes) {
    settings.maxSizeLimit = atLeast(0, bytes);
    return this;
  }

  /** {@code --mark-all-context-preinlined}: whether all that is nested must be inlined. */
  public LlvmOptions markAllPreInlined(boolean enabled) {
    settings.markAllPreInlined = enabled;
    return this;
  }

  /** {@code --fill-zero-for-all-funcs}: whether functions that never ran get counts of 0. */
  public LlvmOptions zeroForAllFunctions(boolean enabled) {
    settings.zeroForAllFunctions = enabled;
    return this;
  }

  /** {@code --update-total-samples}: whether a function's total is the sum of its counts. */
  public LlvmOptions totalsFromCounts(boolean enabled) {
    settings.totalsFromCounts = enabled;
    return this;
  }

  /** {@code --use-md5}: whether the binary format has hashes in place of names. */
  public LlvmOptions hashedNames(boolean enabled) {
    settings.hashedNames = enabled;
    return this;
  }

  /**
   * {@code --populate-profile-symbol-list}: whether the binary format lists every function, so that
   * clang can tell one that never ran from one that is new.
   */
  public LlvmOptions symbolList(boolean enabled) {
    settings.symbolList = enabled;
    return this;
  }

  /**
   * Whether {@link PgoFormat#COUNTS} keeps contexts apart, as {@code --skip-symbolization} does.
   */
  public LlvmOptions contextsInCounts(boolean enabled) {
    settings.contextsInCounts = enabled;
    return this;
  }

  /** {@code --use-first-loadable-segment-as-base}: what the offsets in counts start from. */
  public LlvmOptions offsetsFromFirstSegment(boolean enabled) {
    settings.offsetsFromFirstSegment = enabled;
    return this;
  }

  private static int atLeast(int least, int value) {
    return (int) atLeast(least, (long) value);
  }

  private static long atLeast(int least, long value) {
    if (value < least) {
      throw new IllegalArgumentException("must be at least " + least + ", not " + value);
    }
    return value;
  }
}
