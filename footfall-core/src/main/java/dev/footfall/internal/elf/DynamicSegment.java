package dev.footfall.internal.elf;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;

/** Finds the dynamic symbols as the loader does, for a file that has lost its section table. */
final class DynamicSegment {
  // The DT codes.
  private static final long HASH = 4;
  private static final long STRTAB = 5;
  private static final long SYMTAB = 6;
  private static final long STRSZ = 10;
  private static final long SYMENT = 11;
  private static final long GNU_HASH = 0x6ffffef5;

  private final ElfFile file;
  private final LongLongHashMap values = new LongLongHashMap();

  DynamicSegment(ElfFile file) {
    this.file = file;
    for (Segment segment : file.segments()) {
      if (segment.type() == Segment.DYNAMIC) {
        Cursor in = file.bytes().slice(segment.offset(), segment.fileSize()).cursor(0);
        while (in.remaining() >= 2L * file.addressSize()) {
          values.putIfAbsent(in.unsigned(file.addressSize()), in.unsigned(file.addressSize()));
        }
      }
    }
  }

  Bytes symbols() {
    return table(SYMTAB).slice(0, symbolCount() * values.get(SYMENT));
  }

  Bytes names() {
    return table(STRTAB).slice(0, values.get(STRSZ));
  }

  /** Only a hash table tells how many symbols there are. */
  private long symbolCount() {
    if (values.containsKey(HASH)) {
      return table(HASH).u32(Integer.BYTES);
    }
    if (!values.containsKey(GNU_HASH)) {
      return 0;
    }
    Cursor in = table(GNU_HASH).cursor(0);
    long buckets = in.u32();
    long firstHashed = in.u32();
    in.skip(in.u32() * file.addressSize() + Integer.BYTES); // the Bloom filter and its shift
    long lastChain = 0;
    for (long i = 0; i < buckets; i++) {
      lastChain = Math.max(lastChain, in.u32());
    }
    if (lastChain < firstHashed) {
      return firstHashed;
    }
    in.skip((lastChain - firstHashed) * Integer.BYTES);
    long count = lastChain + 1;
    while ((in.u32() & 1) == 0) {
      count++;
    }
    return count;
  }

  private Bytes table(long code) {
    return file.contentAt(values.get(code));
  }
}
