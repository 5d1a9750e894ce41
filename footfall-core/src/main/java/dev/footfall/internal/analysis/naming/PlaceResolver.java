package dev.footfall.internal.analysis.naming;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.perfdata.CpuMode;
import java.util.Arrays;

/**
 * Turns run-time addresses into {@link Places}, through a cache whose entries know for what time
 * they hold. One thread's own.
 */
public final class PlaceResolver {
  private static final int LEAST_SLOT_BITS = 9;
  private static final int MOST_SLOT_BITS = 17;
  private static final int ADDRESS = 0;
  private static final int FROM = 1;
  private static final int UNTIL = 2;
  private static final int OWNER_AND_PLACE = 3; // the place plus one, so that 0 is a free slot
  private static final int SLOT_WORDS = 4;

  private final CodeImage image;
  private final Places places;
  private long[] cache = new long[SLOT_WORDS << LEAST_SLOT_BITS];
  private int size;

  // The last answer of the image. The next new address is mostly in the same file.
  private Span span = new Span(null, 0, 0, 0, 0);
  private int spanOwner;

  // When the answers for the current stack all hold.
  private long from;
  private long until;

  public PlaceResolver(CodeImage image, Places places) {
    this.image = image;
    this.places = places;
  }

  public Places places() {
    return places;
  }

  /** Begins to work out for what time all of the next answers hold. */
  public void beginStack() {
    from = Long.MIN_VALUE;
    until = Long.MAX_VALUE;
  }

  /** The first moment at which all answers since {@link #beginStack} hold. */
  public long from() {
    return from;
  }

  /** The first later moment at which one of them may not. */
  public long until() {
    return until;
  }

  public int resolve(int pid, CpuMode mode, long moment, long address) {
    int owner = mode == CpuMode.KERNEL ? CodeImage.KERNEL : pid;
    // A sample with no process has the kernel's id, and must not pass for a kernel sample.
    if (mode != CpuMode.KERNEL && (mode != CpuMode.USER || owner == CodeImage.KERNEL)) {
      return resolveUncached(pid, mode, moment, address);
    }
    long[] slots = cache;
    int slot = home(slots, owner, address);
    for (long entry; (entry = slots[slot + OWNER_AND_PLACE]) != 0; slot = next(slots, slot)) {
      if (slots[slot + ADDRESS] == address && (int) (entry >>> 32) == owner) {
        if (moment >= slots[slot + FROM] && moment < slots[slot + UNTIL]) {
          narrow(slots[slot + FROM], slots[slot + UNTIL]);
          return (int) entry - 1;
        }
        break;
      }
    }
    return fill(slot, owner, mode, moment, address);
  }

  private void narrow(long first, long end) {
    from = Math.max(from, first);
    until = Math.min(until, end);
  }

  private static int home(long[] slots, long owner, long address) {
    return (int) (((address + (owner << 40)) * 0x9e3779b97f4a7c15L) >>> 32)
        & (slots.length - SLOT_WORDS);
  }

  private static int next(long[] slots, int slot) {
    return (slot + SLOT_WORDS) & (slots.length - 1);
  }

  private int resolveUncached(int pid, CpuMode mode, long moment, long address) {
    return mode == CpuMode.UNKNOWN || mode == CpuMode.USER
        ? place(mode, pid, moment, address)
        : places.intern(Unmapped.in(mode), address);
  }

  private int fill(int slot, int owner, CpuMode mode, long moment, long address) {
    int place = place(mode, owner, moment, address);
    size += cache[slot + OWNER_AND_PLACE] == 0 ? 1 : 0;
    cache[slot + ADDRESS] = address;
    cache[slot + FROM] = span.from();
    cache[slot + UNTIL] = span.until();
    cache[slot + OWNER_AND_PLACE] = (long) owner << 32 | (place + 1L);
    if (2 * SLOT_WORDS * size > cache.length) {
      makeRoom();
    }
    return place;
  }

  /** A cache that may not grow any more starts afresh. */
  private void makeRoom() {
    if (cache.length == SLOT_WORDS << MOST_SLOT_BITS) {
      Arrays.fill(cache, 0);
      size = 0;
      return;
    }
    long[] old = cache;
    cache = new long[4 * old.length];
    for (int at = 0; at < old.length; at += SLOT_WORDS) {
      if (old[at + OWNER_AND_PLACE] != 0) {
        int slot = home(cache, old[at + OWNER_AND_PLACE] >> 32, old[at + ADDRESS]);
        while (cache[slot + OWNER_AND_PLACE] != 0) {
          slot = next(cache, slot);
        }
        System.arraycopy(old, at, cache, slot, SLOT_WORDS);
      }
    }
  }

  private int place(CpuMode mode, int owner, long moment, long address) {
    if (owner != spanOwner || !span.holds(moment, address)) {
      span = image.resolve(owner, moment, address);
      spanOwner = owner;
    }
    narrow(span.from(), span.until());
    Mapping mapping = span.mapping();
    if (mapping == null || (mode == CpuMode.USER && mapping.object().kind() == CodeKind.KERNEL)) {
      return places.intern(Unmapped.in(mode), address);
    }
    return places.intern(mapping.object(), mapping.offsetOf(address));
  }
}
