package dev.footfall.internal.runtime.hotspot;

import dev.footfall.internal.runtime.hotspot.BlobLayout.Range;
import dev.footfall.internal.runtime.hotspot.BlobLayout.Tables;
import java.util.List;
import java.util.TreeSet;

/** Reads where the JVM resumes a compiled method after an exception or a faulting null check. */
final class CatchOffsets {
  private static final int HANDLER_ENTRY_SIZE = 3 * Integer.BYTES;
  private static final int NULL_CHECK_ENTRY_SIZE = 2 * Integer.BYTES;

  private static final int LARGEST_TABLE = 4 << 20;

  private final VmMemory memory;
  private final TreeSet<Integer> offsets = new TreeSet<>();

  private CatchOffsets(VmMemory memory) {
    this.memory = memory;
  }

  static List<Integer> read(VmMemory memory, Tables tables, int codeSize) {
    long largest = Math.max(tables.handlers().size(), tables.nullChecks().size());
    memory.require(largest <= LARGEST_TABLE, tables.handlers().start());
    CatchOffsets found = new CatchOffsets(memory);
    found.addHandlers(tables.handlers());
    found.addNullChecks(tables.nullChecks());
    return List.copyOf(found.offsets.subSet(0, codeSize));
  }

  /** Groups of (bci, offset, depth), each led by (count, offset of the call, 0). */
  private void addHandlers(Range table) {
    int leftInGroup = 0;
    for (long at = table.start(); at + HANDLER_ENTRY_SIZE <= table.end(); ) {
      if (leftInGroup == 0) {
        leftInGroup = memory.i32(at);
      } else {
        offsets.add(memory.i32(at + Integer.BYTES));
        leftInGroup--;
      }
      at += HANDLER_ENTRY_SIZE;
    }
  }

  /** A count, then pairs of (offset that may fault, offset to go on at). */
  private void addNullChecks(Range table) {
    int count = table.size() > 0 ? memory.i32(table.start()) : 0;
    memory.require((long) count * NULL_CHECK_ENTRY_SIZE <= table.size(), table.start());
    for (long i = 1; i <= count; i++) {
      offsets.add(memory.i32(table.start() + i * NULL_CHECK_ENTRY_SIZE));
    }
  }
}
