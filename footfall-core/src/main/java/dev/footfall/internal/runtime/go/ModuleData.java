package dev.footfall.internal.runtime.go;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Relocations;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.Segment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The start of the runtime's {@code moduledata}, which says where the function table is and what
 * its offsets count from. It is found by its content, since an outside linker merges the table's
 * section into another. Its first two words point to the table's header and just behind that.
 */
final class ModuleData {
  private static final int HEADER = 0;
  private static final int TEXT = 22;
  private static final int WORDS = 48;
  private static final int LONGEST_HEADER = 256;

  private final long[] words = new long[WORDS];

  private ModuleData() {}

  /** Null if the file has no table in a layout that is known. */
  static @Nullable ModuleData find(ElfFile file) {
    for (String name : List.of(".go.module", ".noptrdata")) {
      Section section = file.storedSection(name);
      ModuleData found = section == null ? null : inData(file, section.address(), section.size());
      if (found != null) {
        return found;
      }
    }
    for (Segment segment : file.segments()) {
      boolean isData = segment.isLoad() && segment.isWritable();
      ModuleData found = isData ? inData(file, segment.address(), segment.fileSize()) : null;
      if (found != null) {
        return found;
      }
    }
    return inRelocations(file);
  }

  long header() {
    return words[HEADER];
  }

  /** The address from which the table counts its functions. */
  long text() {
    return words[TEXT];
  }

  /** 0 beyond those that were read. */
  long word(int index) {
    return index < WORDS ? words[index] : 0;
  }

  private static @Nullable ModuleData inData(ElfFile file, long address, long size) {
    Bytes data = file.contentAt(address);
    int wordSize = file.addressSize();
    long last = Math.min(size, data.size()) - (long) WORDS * wordSize;
    for (long at = -address & (wordSize - 1); at <= last; at += wordSize) {
      if (pointsToHeader(file, word(data, at, wordSize), word(data, at + wordSize, wordSize))) {
        ModuleData module = new ModuleData();
        for (int i = 0; i < WORDS; i++) {
          module.words[i] = word(data, at + (long) i * wordSize, wordSize);
        }
        return module;
      }
    }
    return null;
  }

  /** Some linkers leave the pointers of position-independent code to the loader. */
  private static @Nullable ModuleData inRelocations(ElfFile file) {
    for (Relocations table : file.dynamicRelocations()) {
      for (int i = 0; i + 1 < table.size(); i++) {
        if (table.address(i + 1) == table.address(i) + file.addressSize()
            && pointsToHeader(file, table.addend(i), table.addend(i + 1))) {
          return relocated(table, table.address(i), file.addressSize());
        }
      }
    }
    return null;
  }

  private static ModuleData relocated(Relocations table, long address, int wordSize) {
    ModuleData module = new ModuleData();
    for (int i = 0; i < table.size(); i++) {
      long index = Math.floorDiv(table.address(i) - address, wordSize);
      if (index >= 0 && index < WORDS) {
        module.words[(int) index] = table.addend(i);
      }
    }
    return module;
  }

  private static boolean pointsToHeader(ElfFile file, long header, long names) {
    return names > header
        && names - header <= LONGEST_HEADER
        && PcTables.isHeader(file.contentAt(header), file.addressSize(), names - header);
  }

  static long word(Bytes data, long at, int wordSize) {
    return wordSize == Long.BYTES ? data.u64(at) : data.u32(at);
  }
}
