package dev.footfall.internal.runtime.hotspot;

import com.carrotsearch.hppc.LongArrayList;

/**
 * Finds the blobs in the code cache's heaps. A heap is cut into segments, and has a map with a byte
 * for each: 0 where a block starts, and otherwise how far to hop back towards that start.
 */
final class CodeHeaps {
  /** What {@link #headerOfBlobAt} gives where there is none. */
  static final long NO_BLOB = 0;

  private static final int UNUSED_SEGMENT = 0xff;
  private static final int MAX_HEAPS = 16;

  private record Heap(long low, long highField, long map, int segmentBits) {}

  private final VmMemory memory;
  private final long low;
  private final long high;
  private final Heap[] heaps;
  private final long[] knownEnds;
  private final int blockHeaderSize;
  private final int blockUsed;

  CodeHeaps(VmMemory memory, VmStructs structs) {
    this.memory = memory;
    blockHeaderSize = structs.size("HeapBlock");
    blockUsed = structs.offset("HeapBlock::_header") + structs.offset("HeapBlock::Header::_used");

    long[] addresses;
    if (structs.hasOneCodeHeap()) {
      addresses = new long[] {memory.u64(structs.address("CodeCache::_heap"))};
      long space = addresses[0] + structs.offset("CodeHeap::_memory");
      low = memory.u64(space + structs.offset("VirtualSpace::_low_boundary"));
      high = memory.u64(space + structs.offset("VirtualSpace::_high_boundary"));
    } else {
      addresses = listHeaps(structs);
      low = memory.u64(structs.address("CodeCache::_low_bound"));
      high = memory.u64(structs.address("CodeCache::_high_bound"));
    }
    heaps = new Heap[addresses.length];
    knownEnds = new long[addresses.length];
    for (int i = 0; i < heaps.length; i++) {
      heaps[i] = readHeap(addresses[i], structs);
    }
  }

  private long[] listHeaps(VmStructs structs) {
    long list = memory.u64(structs.address("CodeCache::_heaps"));
    int count = memory.i32(list + structs.offset("GrowableArrayBase::_len"));
    memory.require(count > 0 && count <= MAX_HEAPS, list);
    long elements = memory.u64(list + structs.offset("GrowableArray<int>::_data"));
    long[] addresses = new long[count];
    for (int i = 0; i < count; i++) {
      addresses[i] = memory.u64(elements + (long) i * Long.BYTES);
    }
    return addresses;
  }

  private Heap readHeap(long heap, VmStructs structs) {
    long space = heap + structs.offset("CodeHeap::_memory");
    long mapSpace = heap + structs.offset("CodeHeap::_segmap");
    return new Heap(
        memory.u64(space + structs.offset("VirtualSpace::_low")),
        space + structs.offset("VirtualSpace::_high"),
        memory.u64(mapSpace + structs.offset("VirtualSpace::_low")),
        memory.i32(heap + structs.offset("CodeHeap::_log2_segment_size")));
  }

  long low() {
    return low;
  }

  long high() {
    return high;
  }

  /** The address of the header of each blob. */
  long[] headers() {
    LongArrayList headers = new LongArrayList();
    for (Heap heap : heaps) {
      long segments = (memory.u64(heap.highField) - heap.low) >> heap.segmentBits;
      byte[] map = memory.copy(heap.map, segments);
      for (int segment = 0; segment < map.length; segment++) {
        long header = map[segment] == 0 ? headerIn(heap, segment) : NO_BLOB;
        if (header != NO_BLOB) {
          headers.add(header);
        }
      }
    }
    return headers.toArray();
  }

  long headerOfBlobAt(long address) {
    for (int i = 0; i < heaps.length; i++) {
      Heap heap = heaps[i];
      if (isCommitted(i, address)) {
        long segment = (address - heap.low) >> heap.segmentBits;
        for (int hop; (hop = memory.u8(heap.map + segment)) != 0; segment -= hop) {
          if (hop == UNUSED_SEGMENT || hop > segment) {
            return NO_BLOB;
          }
        }
        return headerIn(heap, segment);
      }
    }
    return NO_BLOB;
  }

  /** A heap only grows, so its end is read again only for an address just beyond it. */
  private boolean isCommitted(int index, long address) {
    long start = heaps[index].low;
    if (address < start || address < knownEnds[index]) {
      return address >= start;
    }
    for (Heap other : heaps) {
      if (other.low > start && other.low <= address) {
        return false;
      }
    }
    knownEnds[index] = memory.u64(heaps[index].highField);
    return address < knownEnds[index];
  }

  boolean isAllocated(long header) {
    return memory.u8(header - blockHeaderSize + blockUsed) != 0;
  }

  private long headerIn(Heap heap, long segment) {
    long header = heap.low + (segment << heap.segmentBits) + blockHeaderSize;
    return isAllocated(header) ? header : NO_BLOB;
  }
}
