package dev.footfall.internal.symbols;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.elf.SymbolTable;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/**
 * Identifies a binary that has no build id, by a checksum of what it loads and one of its function
 * symbols. They are kept apart so that a stripped file still matches the one it was made from,
 * while a rebuild that only renames functions does not. Recordings store them, so they must not
 * change.
 */
final class Fingerprints {
  private static final int DIGITS = 16;
  private static final String STRIPPED = "0".repeat(DIGITS);
  private static final int BUFFER_SIZE = 64 << 10;

  /** The ELF header says where the section table is, which stripping changes. */
  private static final int ELF_HEADER_SIZE = 64;

  private Fingerprints() {}

  static String of(ElfFile elf) {
    return (elf.sections().isEmpty() ? ofCodeSegments(elf) : ofSections(elf)).concat(ofNames(elf));
  }

  static boolean matches(String recorded, ElfFile elf) {
    try {
      if (elf.isDebugOnly()
          || !(recorded.startsWith(ofSections(elf)) || recorded.startsWith(ofCodeSegments(elf)))) {
        return false;
      }
      return recorded.endsWith(STRIPPED)
          || elf.symbols().count() == 0
          || recorded.endsWith(ofNames(elf));
    } catch (FootfallException damaged) {
      return false;
    }
  }

  private static String ofSections(ElfFile elf) {
    Sum sum = new Sum();
    for (Section section : elf.sections()) {
      if (section.isLoaded() && section.hasContent()) {
        sum.add(section.address(), elf.bytes().slice(section.offset(), section.size()));
      }
    }
    return sum.hex();
  }

  /** For a file with no section table, such as one that was read from a process's memory. */
  private static String ofCodeSegments(ElfFile elf) {
    Sum sum = new Sum();
    for (Segment segment : elf.segments()) {
      if (segment.isLoad() && segment.isExecutable()) {
        long skipped = segment.offset() == 0 ? Math.min(ELF_HEADER_SIZE, segment.fileSize()) : 0;
        sum.add(
            segment.address(),
            elf.bytes().slice(segment.offset() + skipped, segment.fileSize() - skipped));
      }
    }
    return sum.hex();
  }

  /** Tools that rewrite a file reorder its symbols, so their order must not count. */
  private static String ofNames(ElfFile elf) {
    SymbolTable symbols = elf.symbols();
    long sum = 0;
    for (int i = 1; i < symbols.count(); i++) {
      if (symbols.type(i) == SymbolTable.FUNCTION && symbols.isDefined(i)) {
        sum += (2 * symbols.value(i) + 1) * symbols.name(i).hashCode();
      }
    }
    return HexFormat.of().toHexDigits(sum);
  }

  /** Two CRCs make 64 bits, and unlike a digest they are fast in a JVM that has just started. */
  private static final class Sum {
    private final Checksum high = new CRC32C();
    private final Checksum low = new CRC32();
    private final byte[] buffer = new byte[BUFFER_SIZE];

    void add(long address, Bytes content) {
      ByteBuffer.wrap(buffer).putLong(address);
      update(Long.BYTES);
      for (long at = 0; at < content.size(); at += BUFFER_SIZE) {
        update(content.copyUpTo(at, buffer, 0, BUFFER_SIZE));
      }
    }

    private void update(int length) {
      high.update(buffer, 0, length);
      low.update(buffer, 0, length);
    }

    String hex() {
      return HexFormat.of().toHexDigits(high.getValue() << Integer.SIZE | low.getValue());
    }
  }
}
