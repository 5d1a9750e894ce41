package dev.footfall.internal.analysis.pgo;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.tables.PairCounts;

/** Counts the samples of one input, as they are: nothing is checked yet. One for each thread. */
final class SampleCounter {
  private final BranchTally branches = new BranchTally();
  private final PairCounts hits = new PairCounts();
  final PairCounts loads = new PairCounts();
  private long branchSamples;
  private long branchSamplesInside;
  private long plainSamples;
  long loadSamples;
  long filtered;
  long ofOtherEvents;

  private final ProfiledBinary target;
  private final LinkAddresses code;
  private final LinkAddresses data;
  private int pid;
  private long moment;

  SampleCounter(ProfiledBinary target, CodeImage image, boolean trustsUnmapped) {
    this.target = target;
    code = new LinkAddresses(target, image, true, trustsUnmapped);
    data = new LinkAddresses(target, image, false, trustsUnmapped);
  }

  /** Sets the process and the moment in which the next addresses are looked up. */
  void moveTo(int newPid, long newMoment) {
    pid = newPid;
    moment = newMoment;
    code.moveTo(pid, moment);
  }

  /** Counts a branch stack, newest first, that is laid out as {@link Sample#branches} has it. */
  void addBranches(long[] entries, int count, long repeats) {
    boolean inside = false;
    long newerSource = EXTERNAL;
    for (int at = 0; at < count * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
      long from = code.of(entries[at]);
      long to = code.of(entries[at + 1]);
      if (from == EXTERNAL && to == EXTERNAL) {
        continue;
      }
      inside = true;
      branches.add(from, to, newerSource, repeats);
      if ((entries[at + 2] & Sample.MISPREDICTED) != 0) {
        branches.addMispredictions(from, to, repeats);
      }
      newerSource = from;
    }
    branchSamples = PairCounts.sum(branchSamples, repeats);
    branchSamplesInside = PairCounts.sum(branchSamplesInside, inside ? repeats : 0);
  }

  void addHit(long ip, long repeats) {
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
  void addLoad(long ip, long dataAddress, long repeats) {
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
    } else {
      result.drop(BinaryCounts.Drop.ELSEWHERE, plainSamples - hits.total());
      BranchCheck.copyHits(hits, target.code(), result);
    }
  }
}
