package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.analysis.merged.BuildKey;
import dev.footfall.internal.analysis.merged.Identities;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts for every binary of an input what {@link SampleCounter} counts for one. A merge does not
 * know which will be asked for, and may have none of them. One for each thread.
 */
final class BuildCounter implements SampleSink {
  private static final int WINDOWS = 16;

  /** Samples of some events carry a small number where a load has its address. */
  private static final long LOWEST_ADDRESS = 4096;

  /** Code reaches its own file's data within this distance. */
  private static final long REACH = 1L << 31;

  /** Addresses that lie {@code shift} away from their offsets in one binary, or in none. */
  private record Window(int pid, Span span, @Nullable BuildLane lane, long shift) {}

  private static final Window NOWHERE = new Window(0, new Span(null, 0, 0, 0, 0), null, 0);

  final Map<BuildKey, BuildLane> lanes = new HashMap<>();
  long branchSamples;
  long plainSamples;
  long loadSamples;
  long ofOtherEvents;

  private final CodeImage image;
  private final Identities identities;
  private final BuildWalkers walkers;
  private final Window[] windows = new Window[WINDOWS];
  private Window last = NOWHERE;
  private int oldest;
  private int pid;
  private long moment;

  // The sample under way: its call chain, the window of each address, and a lane's view of it.
  private final LongArrayList chain = new LongArrayList();
  private boolean isChainUnwound;
  private Window[] homes = new Window[0];
  private long[] offsets = new long[0];
  private final List<BuildLane> touched = new ArrayList<>();

  BuildCounter(CodeImage image, Identities identities, BuildWalkers walkers) {
    this.image = image;
    this.identities = identities;
    this.walkers = walkers;
    Arrays.fill(windows, NOWHERE);
  }

  @Override
  public void moveTo(int newPid, long newMoment) {
    pid = newPid;
    moment = newMoment;
  }

  @Override
  public boolean wantsChains(boolean unwound) {
    isChainUnwound = unwound;
    return true;
  }

  @Override
  public void addFrame(long address) {
    chain.add(address);
  }

  @Override
  public void addBranches(long[] entries, int count, long repeats, long weight, boolean unwound) {
    branchSamples = PairCounts.sum(branchSamples, repeats);
    long times = PairCounts.product(repeats, weight);
    long half = PairCounts.product(repeats / 2, weight);
    boolean toFirstHalf = BitMixer.mix64(moment) < 0;
    findHomes(entries, count);
    for (BuildLane lane : touched) {
      for (int at = 0; at < count * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
        offsets[at] = offsetIn(lane, homes[at], entries[at]);
        offsets[at + 1] = offsetIn(lane, homes[at + 1], entries[at + 1]);
        offsets[at + 2] = entries[at + 2];
      }
      lane.counts.branchSamples = PairCounts.sum(lane.counts.branchSamples, repeats);
      lane.addBranches(offsets, count, times - half, toFirstHalf);
      if (half > 0) {
        lane.addBranches(offsets, count, half, !toFirstHalf);
      }
      if (!chain.isEmpty()) {
        long[] frames = chain.toArray();
        Arrays.setAll(frames, level -> offsetIn(lane, windowOf(frames[level]), frames[level]));
        lane.callers(isChainUnwound).add(frames, frames.length, offsets, count, times, unwound);
      }
    }
    chain.clear();
  }

  @Override
  public void addHit(long ip, long repeats) {
    Window home = windowOf(ip);
    plainSamples = PairCounts.sum(plainSamples, repeats);
    if (home.lane != null) {
      home.lane.hits.add(ip + home.shift, 0, repeats);
    }
  }

  @Override
  public void addLoad(long ip, long dataAddress, long repeats) {
    loadSamples = PairCounts.sum(loadSamples, repeats);
    long distance = dataAddress - ip;
    if (Long.compareUnsigned(dataAddress, LOWEST_ADDRESS) < 0
        || distance < -REACH
        || distance > REACH) {
      return;
    }
    Window code = windowOf(ip);
    Window data = windowOf(dataAddress);
    if (code.lane != null && code.lane.equals(data.lane)) {
      code.lane.counts.loads.add(ip + code.shift, dataAddress + data.shift, repeats);
    } else if (code.lane != null && data.span.mapping() == null) {
      code.lane.counts.nearLoads.add(ip + code.shift, distance, repeats);
    }
  }

  @Override
  public void addOfOtherEvent() {
    ofOtherEvents++;
  }

  @Override
  public void addFiltered() {} // a merge has no filter

  boolean isUnmapped(long address) {
    return windowOf(address).span.mapping() == null;
  }

  /** Whether this is what the current process has at an address. */
  boolean shows(long address, Mapping mapping) {
    return mapping.equals(windowOf(address).span.mapping());
  }

  /** Null for code that no compiler profile can be made for. */
  private @Nullable BuildLane laneOf(CodeObject object) {
    BuildKey build;
    if (object instanceof MappedFile file && !file.path().equals(RecordedFile.VDSO)) {
      build = identities.buildOf(file);
    } else if (object instanceof KernelCode kernel && kernel.path().equals(KernelCode.NAME)) {
      String anchor = kernel.recorded().anchorAddress() == 0 ? "" : kernel.recorded().anchor();
      build = new BuildKey(FileIdentity.ofBuildId(kernel.buildId()), KernelCode.NAME + anchor);
    } else {
      return null;
    }
    BuildLane lane = lanes.computeIfAbsent(build, _ -> new BuildLane(build, object, walkers));
    lane.counts.paths.add(object.path());
    return lane;
  }

  private void findHomes(long[] entries, int count) {
    if (homes.length < entries.length) {
      homes = new Window[entries.length];
      offsets = new long[entries.length];
    }
    touched.clear();
    Window previous = NOWHERE;
    for (int at = 0; at < count * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
      for (int end = at; end <= at + 1; end++) {
        Window home = windowOf(entries[end]);
        homes[end] = home;
        if (home.lane != previous.lane && home.lane != null && !touched.contains(home.lane)) {
          touched.add(home.lane);
        }
        previous = home;
      }
    }
  }

  private static long offsetIn(BuildLane lane, Window home, long address) {
    return home.lane == lane ? address + home.shift : EXTERNAL;
  }

  private Window windowOf(long address) {
    if (last.pid != pid || !last.span.holds(moment, address)) {
      last = lookUp(address);
    }
    return last;
  }

  private Window lookUp(long address) {
    for (Window window : windows) {
      if (window.pid == pid && window.span.holds(moment, address)) {
        return window;
      }
    }
    Span span = image.resolve(pid, moment, address);
    Mapping mapping = span.mapping();
    oldest = (oldest + 1) % WINDOWS;
    windows[oldest] =
        mapping == null
            ? new Window(pid, span, null, 0)
            : new Window(pid, span, laneOf(mapping.object()), shiftOf(mapping));
    return windows[oldest];
  }

  private static long shiftOf(Mapping mapping) {
    if (mapping.object() instanceof KernelCode kernel) {
      long anchor = kernel.recorded().anchorAddress();
      return anchor == 0 ? 0 : BuildKey.KERNEL_ANCHOR - anchor;
    }
    return mapping.offsetOf(0);
  }
}
