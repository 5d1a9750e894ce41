package dev.footfall.internal.analysis.pgo.counting;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.perfdata.Sample;
import org.jspecify.annotations.Nullable;

/**
 * Turns run-time addresses into the target's link-time ones, and all others into {@link
 * BranchCounts#EXTERNAL}. It remembers its answers, so keep one a thread.
 */
final class LinkAddresses {
  private static final int WINDOWS_A_PROCESS = 16;
  private static final Window NONE = new Window(0, 0, 0, 0, false, 0);

  /**
   * Addresses that are all outside the target, or all {@code shift} away from their place in it.
   */
  private record Window(long start, long size, long from, long until, boolean inside, long shift) {
    boolean holds(long address) {
      return address - start + Long.MIN_VALUE < size + Long.MIN_VALUE;
    }

    boolean holdsAt(long moment) {
      return moment >= from && moment < until;
    }
  }

  private final ProfiledBinary target;
  private final CodeImage image;
  private final boolean forCode;
  private final boolean trustsUnmapped;
  private final IntObjectHashMap<Window[]> windowsByPid = new IntObjectHashMap<>();
  private Window[] windows = new Window[WINDOWS_A_PROCESS];
  private int oldest;
  private int pid = Integer.MIN_VALUE;
  private long moment;
  private Window lastInside = NONE;
  private Window lastOutside = NONE;

  /**
   * Resolves code through executable mappings, or else data through the others.
   *
   * @param trustsUnmapped whether an address in no mapping is taken as a link-time one
   */
  LinkAddresses(ProfiledBinary target, CodeImage image, boolean forCode, boolean trustsUnmapped) {
    this.target = target;
    this.image = image;
    this.forCode = forCode;
    this.trustsUnmapped = trustsUnmapped;
  }

  void moveTo(int newPid, long newMoment) {
    moment = newMoment;
    if (newPid != pid || !lastInside.holdsAt(moment)) {
      lastInside = NONE;
    }
    if (newPid != pid || !lastOutside.holdsAt(moment)) {
      lastOutside = NONE;
    }
    if (newPid != pid) {
      pid = newPid;
      if (!windowsByPid.containsKey(pid)) {
        windowsByPid.put(pid, new Window[WINDOWS_A_PROCESS]);
      }
      windows = windowsByPid.get(pid);
    }
  }

  long of(long address) {
    Window inside = lastInside;
    return inside.holds(address) ? address + inside.shift : ofOther(address);
  }

  /**
   * Copies branches that are laid out as {@link Sample#branches} has them, with both ends turned.
   */
  void ofBranches(long[] branches, int count, long[] linked) {
    Window inside = lastInside;
    for (int at = 0; at < count * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
      long from = branches[at];
      long to = branches[at + 1];
      // A negative offset or size takes the slow way, which compares without sign.
      long fromOffset = from - inside.start;
      long toOffset = to - inside.start;
      if ((fromOffset | toOffset) >= 0 && fromOffset < inside.size && toOffset < inside.size) {
        linked[at] = from + inside.shift;
        linked[at + 1] = to + inside.shift;
      } else {
        linked[at] = of(from);
        linked[at + 1] = of(to);
        inside = lastInside;
      }
      linked[at + 2] = branches[at + 2];
    }
  }

  private long ofOther(long address) {
    return lastOutside.holds(address) ? BranchCounts.EXTERNAL : lookUp(address);
  }

  boolean isUnmapped(long address) {
    return image.resolve(pid, moment, address).mapping() == null;
  }

  private long lookUp(long address) {
    Window window = remembered(address);
    if (window == null) {
      window = resolve(address);
      oldest = (oldest + 1) % WINDOWS_A_PROCESS;
      windows[oldest] = window;
    }
    if (window.inside) {
      lastInside = window;
      return address + window.shift;
    }
    lastOutside = window;
    return BranchCounts.EXTERNAL;
  }

  private @Nullable Window remembered(long address) {
    for (Window window : windows) {
      if (window != null && window.holds(address) && window.holdsAt(moment)) {
        return window;
      }
    }
    return null;
  }

  private Window resolve(long address) {
    Span span = image.resolve(pid, moment, address);
    Mapping mapping = span.mapping();
    if (mapping == null ? !trustsUnmapped : !isTarget(mapping)) {
      long size = span.end() - span.start();
      return new Window(span.start(), size, span.from(), span.until(), false, 0);
    }
    long start = span.start();
    long end = span.end();
    for (Segment segment : target.segments()) {
      if (forCode && !segment.isExecutable()) {
        continue;
      }
      long first = runTimeAddress(segment, mapping);
      long past = first + segment.fileSize();
      if (Long.compareUnsigned(address - first, segment.fileSize()) < 0) {
        start = address - unsignedMin(address - first, address - span.start());
        long size = address + unsignedMin(past - address, span.end() - address) - start;
        return new Window(start, size, span.from(), span.until(), true, segment.address() - first);
      }
      start = address - unsignedMin(address - start, address - past);
      end = address + unsignedMin(end - address, first - address);
    }
    return new Window(start, end - start, span.from(), span.until(), false, 0);
  }

  private boolean isTarget(Mapping mapping) {
    return (mapping.executable() || !forCode) && target.is(mapping.object());
  }

  private long runTimeAddress(Segment segment, @Nullable Mapping mapping) {
    if (mapping == null) {
      return segment.address();
    }
    return mapping.object() instanceof KernelCode kernel
        ? segment.address() + target.biasOf(kernel.recorded())
        : mapping.addressOf(segment.offset());
  }

  private static long unsignedMin(long a, long b) {
    return Long.compareUnsigned(a, b) < 0 ? a : b;
  }
}
