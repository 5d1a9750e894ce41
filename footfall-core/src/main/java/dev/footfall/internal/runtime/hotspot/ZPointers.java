package dev.footfall.internal.runtime.hotspot;

/**
 * Turns ZGC's references into addresses. A reference has a colour, which tells whether it was
 * corrected since objects last moved. If not, a table has where its object went.
 */
final class ZPointers {
  private static final int GRANULE_BITS = 21;

  // With generations, one of four bits is set, and the address begins right above that.
  private static final int COLOUR_SHIFT = 12;
  private static final int COLOUR_BITS = 0xf;
  private static final long REMEMBERED_BITS = 0x30;

  /** In a {@code ZGeneration}, which the tables for debuggers leave out. */
  private static final int GENERATION_TABLE = 32;

  // An entry has a bit for being in use, the new offset, and then the object's index in its page.
  private static final int NEW_OFFSET_BITS = 45;
  private static final int MOST_PROBES = 1 << 10;

  private final VmMemory memory;
  private final VmStructs structs;
  private final LibJvm library;
  private final boolean generational;

  /** JDK 21 has both kinds, and gives the names of the older one another first letter. */
  private final String prefix;

  ZPointers(VmMemory memory, VmStructs structs, LibJvm library) {
    this.memory = memory;
    this.structs = structs;
    this.library = library;
    boolean hasBoth = structs.has("XHeap::_forwarding_table");
    generational =
        hasBoth ? VmFlag.isSet(memory, structs, "ZGenerational") : structs.release() > 21;
    prefix = hasBoth && !generational ? "X" : "Z";
  }

  long addressOf(long reference) {
    return generational ? ofGenerations(reference) : ofOneGeneration(reference);
  }

  private long ofGenerations(long reference) {
    int colour = (int) (reference >>> COLOUR_SHIFT) & COLOUR_BITS;
    if (reference >>> Short.SIZE == 0) {
      return 0;
    }
    memory.require(Integer.bitCount(colour) == 1, reference);
    long address = reference >>> (COLOUR_SHIFT + 1 + Integer.numberOfTrailingZeros(colour));
    boolean youngIsRight = (reference & variable("ZPointerRemappedYoungMask")) != 0;
    boolean oldIsRight = (reference & variable("ZPointerRemappedOldMask")) != 0;
    // Having missed moves in both, a reference with both of these bits is from old to old.
    youngIsRight |= !oldIsRight && (reference & REMEMBERED_BITS) == REMEMBERED_BITS;
    long page = youngIsRight ? 0 : movedPage(tableOf("_ZN11ZGeneration6_youngE"), address);
    if (page == 0 && !oldIsRight) {
      page = movedPage(tableOf("_ZN11ZGeneration4_oldE"), address);
    }
    return page == 0 ? address : afterMove(page, address);
  }

  private long tableOf(String generation) {
    return variable(generation) + GENERATION_TABLE;
  }

  /** The heap is mapped once for each colour, so a reference is an address too. */
  private long ofOneGeneration(long reference) {
    String table = prefix + "Heap::_forwarding_table";
    if ((reference & variable(prefix + "AddressBadMask")) == 0) {
      return reference;
    }
    memory.require(structs.has(table), reference);
    long heap = memory.u64(structs.address("Universe::_collectedHeap"));
    long page = movedPage(heap + offset("CollectedHeap::_heap") + structs.offset(table), reference);
    return page == 0 ? reference : afterMove(page, reference);
  }

  /** The {@code ZForwarding} of the page that had an address, or 0 if its objects stayed. */
  private long movedPage(long table, long address) {
    long pages = memory.u64(table + offset("GranuleMapForForwarding::_map"));
    return memory.u64(pages + ((address & offsetMask()) >>> GRANULE_BITS) * Long.BYTES);
  }

  private long afterMove(long page, long address) {
    long start = memory.u64(page + offset("Forwarding::_virtual"));
    long alignment = memory.u64(page + offset("Forwarding::_object_alignment_shift"));
    long index = ((address & offsetMask()) - start) >>> alignment;
    long slotMask = memory.u64(page + offset("Forwarding::_entries")) - 1;
    long entries = page + structs.size(prefix + "Forwarding");
    for (long i = 0, first = hash((int) index); i < MOST_PROBES; i++) {
      long entry = memory.u64(entries + ((first + i) & slotMask) * Long.BYTES);
      if ((entry & 1) == 0) {
        return address; // It has not been moved yet.
      }
      if (entry >>> (1 + NEW_OFFSET_BITS) == index) {
        return (address & ~offsetMask()) | ((entry >>> 1) & ((1L << NEW_OFFSET_BITS) - 1));
      }
    }
    throw memory.stale(page);
  }

  /** Thomas Wang's 32-bit mix, by which the table is ordered. */
  private static long hash(int index) {
    int mixed = (index << 15) - index - 1;
    mixed = (mixed ^ (mixed >>> 12)) * 5;
    mixed = (mixed ^ (mixed >>> 4)) * 2057;
    return Integer.toUnsignedLong(mixed ^ (mixed >>> 16));
  }

  private long offsetMask() {
    return variable(prefix + "AddressOffsetMask");
  }

  private int offset(String field) {
    return structs.offset(prefix + field);
  }

  private long variable(String symbol) {
    return memory.u64(library.addressOf(symbol));
  }
}
