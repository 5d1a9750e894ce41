package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;

import com.carrotsearch.hppc.BitMixer;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.model.branches.LlvmSettings;
import dev.footfall.internal.tables.PairCounts;
import java.util.Arrays;
import java.util.List;

/** Counts the samples of one input, as they are: nothing is checked yet. One for each thread. */
final class SampleCounter implements SampleSink {
  private final BranchTally branches = new BranchTally();
  private final BranchTally chained = new BranchTally();
  private final ContextCounts contexts = new ContextCounts();
  private final PairCounts hits = new PairCounts();
  final PairCounts loads = new PairCounts();
  private long branchSamples;
  private long branchSamplesInside;
  private long plainSamples;
  long loadSamples;
  long filtered;
  private long ofOtherEvents;

  private final ProfiledBinary target;
  private final LinkAddresses code;
  private final LinkAddresses data;
  private final LlvmSettings settings;
  private final boolean hasProbes;
  private final ContextWalker walker;

  /** The sample under way, in link-time addresses. */
  private long[] linked = new long[0];

  private long[] chain = new long[64];
  private int depth;
  private int pid;
  private long moment;
  private long dealtMoment;
  private boolean dealtToFirstHalf;

  SampleCounter(
      ProfiledBinary target, CodeImage image, boolean trustsUnmapped, LlvmSettings settings) {
    this.settings = settings;
    hasProbes = target.hasProbes();
    walker = new ContextWalker(target);
    this.target = target;
    code = new LinkAddresses(target, image, true, trustsUnmapped);
    data = new LinkAddresses(target, image, false, trustsUnmapped);
  }

  @Override
  public void moveTo(int newPid, long newMoment) {
    pid = newPid;
    moment = newMoment;
    code.moveTo(pid, moment);
  }

  @Override
  public boolean wantsChains(boolean unwound) {
    return wantsChains(settings, hasProbes, unwound);
  }

  static boolean wantsChains(LlvmSettings settings, boolean hasProbes, boolean unwound) {
    return switch (settings.chains) {
      case AUTOMATIC -> !unwound || (settings.probes && hasProbes);
      case USED, MERGED -> true;
      case UNREAD -> false;
    };
  }

  @Override
  public void addFrame(long address) {
    addLinkedFrame(code.of(address));
  }

  /** As {@link #addFrame}, for what may be an offset in the target, as some perfs print it. */
  void addFrameOrOffset(long address) {
    long link = code.of(address);
    long atOffset = link == EXTERNAL ? target.binary().linkAddress(address) : -1;
    boolean isOffset =
        atOffset != -1
            && (depth == 0 || walker.isReturnAddress(atOffset))
            && code.isUnmapped(address);
    addLinkedFrame(isOffset ? atOffset : link);
  }

  void addLinkedFrame(long address) {
    chain = depth < chain.length ? chain : Arrays.copyOf(chain, 2 * depth);
    chain[depth++] = address;
  }

  @Override
  public void addBranches(long[] entries, int count, long repeats, long weight, boolean unwound) {
    if (linked.length < entries.length) {
      linked = new long[entries.length];
    }
    code.ofBranches(entries, count, linked);
    long times = PairCounts.product(repeats, weight);
    long half = PairCounts.product(repeats / 2, weight);
    BranchTally tally = depth == 0 ? branches : chained;
    boolean toFirstHalf = dealsToFirstHalf();
    tally.deal(toFirstHalf);
    boolean inside = tally.addStack(linked, count, times - half);
    if (half > 0) {
      tally.deal(!toFirstHalf);
      tally.addStack(linked, count, half);
    }
    branchSamples = PairCounts.sum(branchSamples, repeats);
    branchSamplesInside = PairCounts.sum(branchSamplesInside, inside ? repeats : 0);
    if (depth > 0 && (unwound || !walker.isUnframed(chain[0]))) {
      walker.add(chain, depth, linked, count, times);
    }
    depth = 0;
  }

  /** By the sample's time, which is the same at any number of threads; with no times, by turns. */
  private boolean dealsToFirstHalf() {
    dealtToFirstHalf = moment == dealtMoment ? !dealtToFirstHalf : BitMixer.mix64(moment) < 0;
    dealtMoment = moment;
    return dealtToFirstHalf;
  }

  @Override
  public void addOfOtherEvent() {
    ofOtherEvents++;
  }

  @Override
  public void addFiltered() {
    filtered++;
  }

  @Override
  public void addHit(long ip, long repeats) {
    addLinkedHit(code.of(ip), repeats);
  }

  void addLinkedHit(long address, long repeats) {
    plainSamples = PairCounts.sum(plainSamples, repeats);
    if (address != EXTERNAL) {
      hits.add(address, 0, repeats);
    }
  }

  /**
   * Counts a load. Where only one of its two addresses has a recorded mapping, the other is taken
   * to have moved as far, since a loader moves a whole file at once.
   */
  @Override
  public void addLoad(long ip, long dataAddress, long repeats) {
    loadSamples = PairCounts.sum(loadSamples, repeats);
    data.moveTo(pid, moment);
    long instruction = code.of(ip);
    long read = data.of(dataAddress);
    if (instruction == EXTERNAL && read != EXTERNAL && code.isUnmapped(ip)) {
      instruction = ip + (read - dataAddress);
    } else if (read == EXTERNAL && instruction != EXTERNAL) {
      long guess = dataAddress + (instruction - ip);
      read = target.holds(guess) && data.isUnmapped(dataAddress) ? guess : EXTERNAL;
    }
    if (instruction != EXTERNAL && read != EXTERNAL) {
      loads.add(instruction, read, repeats);
    }
  }

  boolean isInTarget(long ip) {
    return code.of(ip) != EXTERNAL;
  }

  void addAll(SampleCounter other) {
    branches.counts().addAll(other.branches.counts());
    chained.counts().addAll(other.chained.counts());
    branches.firstHalf().addAll(other.branches.firstHalf());
    chained.firstHalf().addAll(other.chained.firstHalf());
    other.walker.drainInto(contexts);
    contexts.addAll(other.contexts);
    hits.addAll(other.hits);
    loads.addAll(other.loads);
    branchSamples = PairCounts.sum(branchSamples, other.branchSamples);
    branchSamplesInside = PairCounts.sum(branchSamplesInside, other.branchSamplesInside);
    plainSamples = PairCounts.sum(plainSamples, other.plainSamples);
    loadSamples = PairCounts.sum(loadSamples, other.loadSamples);
    filtered = PairCounts.sum(filtered, other.filtered);
    ofOtherEvents += other.ofOtherEvents;
  }

  /**
   * Adds the branches and hits that fit the code to {@code result}. Where an input has branch
   * stacks, its samples without one are left out: they tell far less.
   */
  void checkInto(BinaryCounts result) {
    long sampled = PairCounts.sum(branchSamples, plainSamples);
    result.samples = PairCounts.sum(sampled, PairCounts.sum(filtered, ofOtherEvents));
    result.drop(BinaryCounts.Drop.FILTERED, filtered);
    result.drop(BinaryCounts.Drop.OTHER_EVENT, ofOtherEvents);
    if (branchSamples > 0) {
      result.drop(BinaryCounts.Drop.ELSEWHERE, branchSamples - branchSamplesInside);
      result.drop(BinaryCounts.Drop.NO_BRANCHES, plainSamples);
      BranchCheck.copy(branches.counts(), target.code(), result);
      checkChainedInto(result);
      result.halves.samples = branchSamplesInside;
      for (BranchTally tally : List.of(branches, chained)) {
        result.halves.whole.addAll(tally.counts().ranges());
        result.halves.first.addAll(tally.firstHalf());
      }
    } else {
      result.drop(BinaryCounts.Drop.ELSEWHERE, plainSamples - hits.total());
      BranchCheck.copyHits(hits, target.code(), result);
    }
  }

  private void checkChainedInto(BinaryCounts result) {
    BinaryCounts checked = new BinaryCounts(result.binary);
    BranchCheck.copy(chained.counts(), target.code(), checked);
    result.addAll(checked);
    result.chained.addAll(checked.branches);
    result.contexts.addAll(contexts);
    walker.drainInto(result.contexts);
  }
}
