package dev.footfall.internal.analysis.naming;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.perfdata.CpuMode;

/**
 * Turns run-time addresses into {@link Places}, through a direct-mapped cache whose entries know
 * for what time they hold. One thread's own.
 */
public final class PlaceResolver {
  private static final int SLOT_BITS = 15;
  private static final int ADDRESS = 0;
  private static final int FROM = 1;
  private static final int UNTIL = 2;
  private static final int OWNER_AND_PLACE = 3;
  private static final int SLOT_WORDS = 4;

  private final CodeImage image;
  private final Places places;
  private final long[] cache = new long[SLOT_WORDS << SLOT_BITS];

  public PlaceResolver(CodeImage image, Places places) {
    this.image = image;
    this.places = places;
  }

  public Places places() {
    return places;
  }

  public int resolve(int pid, CpuMode mode, long moment, long address) {
    if (mode != CpuMode.USER && mode != CpuMode.KERNEL) {
      return mode == CpuMode.UNKNOWN
          ? place(image.resolve(pid, moment, address), mode, address)
          : places.intern(Unmapped.in(mode), address);
    }
    int owner = mode == CpuMode.KERNEL ? CodeImage.KERNEL : pid;
    long hash = (address + ((long) owner << 40)) * 0x9e3779b97f4a7c15L;
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS)) * SLOT_WORDS;
    long entry = cache[slot + OWNER_AND_PLACE];
    if (cache[slot + ADDRESS] == address
        && (int) (entry >>> 32) == owner
        && moment >= cache[slot + FROM]
        && moment < cache[slot + UNTIL]) {
      return (int) entry;
    }
    return fill(slot, owner, mode, moment, address);
  }

  private int fill(int slot, int owner, CpuMode mode, long moment, long address) {
    Span span = image.resolve(owner, moment, address);
    int place = place(span, mode, address);
    // A sample with no process has the kernel's id, and must not pass for a kernel sample.
    if (owner != CodeImage.KERNEL || mode == CpuMode.KERNEL) {
      cache[slot + ADDRESS] = address;
      cache[slot + FROM] = span.from();
      cache[slot + UNTIL] = span.until();
      cache[slot + OWNER_AND_PLACE] = (long) owner << 32 | place;
    }
    return place;
  }

  private int place(Span span, CpuMode mode, long address) {
    Mapping mapping = span.mapping();
    if (mapping == null || (mode == CpuMode.USER && mapping.object().kind() == CodeKind.KERNEL)) {
      return places.intern(Unmapped.in(mode), address);
    }
    return places.intern(mapping.object(), mapping.offsetOf(address));
  }
}
