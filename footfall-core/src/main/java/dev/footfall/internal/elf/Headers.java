package dev.footfall.internal.elf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import java.util.ArrayList;
import java.util.List;

/** The ELF header, and the two tables that it points to. */
final class Headers {
  /** In a 16-bit count or index: the real value is elsewhere. */
  static final int ESCAPE = 0xffff;

  private static final int IDENT_SIZE = 16;

  /** Every address is looked for in each segment. */
  private static final int MAX_SEGMENTS = 4096;

  /** Only well-known names matter, and the others may be as long as a function's. */
  private static final int MAX_NAME_LENGTH = 256;

  /** No linker makes parts overlap, but a few damaged sizes should cost only their own parts. */
  private static final int MOST_OVERLAP = 16;

  final int type;
  final int machine;
  final long entry;

  private final Bytes bytes;
  private final int wordSize;
  private final long segmentTable;
  private final long sectionTable;
  private final int segmentCount;
  private final int sectionCount;
  private final int namesIndex;

  Headers(Bytes bytes, int wordSize) {
    this.bytes = bytes;
    this.wordSize = wordSize;
    Cursor in = bytes.cursor(IDENT_SIZE);
    type = in.u16();
    machine = in.u16();
    in.skip(Integer.BYTES); // version
    entry = in.unsigned(wordSize);
    segmentTable = in.unsigned(wordSize);
    sectionTable = in.unsigned(wordSize);
    in.skip(Integer.BYTES + 2 * Short.BYTES); // flags, header size, segment entry size
    segmentCount = in.u16();
    in.skip(Short.BYTES); // section entry size
    sectionCount = in.u16();
    namesIndex = in.u16();
  }

  List<Segment> segments() {
    int count = segmentCount == ESCAPE ? section(0, Bytes.EMPTY).info() : segmentCount;
    if (count > MAX_SEGMENTS) {
      throw bytes.malformed(segmentTable, "there are more than " + MAX_SEGMENTS + " segments");
    }
    List<Segment> segments = new ArrayList<>();
    long covered = 0;
    Cursor in = bytes.cursor(segmentTable);
    for (int i = 0; i < count; i++) {
      Segment segment = segment(in);
      segments.add(segment);
      covered = cover(covered, segment.offset(), segment.fileSize(), segmentTable);
    }
    return List.copyOf(segments);
  }

  private Segment segment(Cursor in) {
    int kind = in.i32();
    int flags = wordSize == Long.BYTES ? in.i32() : 0;
    long offset = in.unsigned(wordSize);
    long address = in.unsigned(wordSize);
    in.skip(wordSize); // physical address
    long fileSize = in.unsigned(wordSize);
    long memorySize = in.unsigned(wordSize);
    if (wordSize != Long.BYTES) {
      flags = in.i32();
    }
    return new Segment(kind, flags, offset, address, fileSize, memorySize, in.unsigned(wordSize));
  }

  List<Section> sections() {
    if (sectionTable == 0) {
      return List.of();
    }
    Section first = section(0, Bytes.EMPTY);
    long claimed = sectionCount == 0 ? first.size() : sectionCount;
    int count = bytes.cursor(sectionTable).count(claimed, sectionEntrySize());
    Section nameTable = section(namesIndex == ESCAPE ? first.link() : namesIndex, Bytes.EMPTY);
    Bytes names =
        nameTable.index() == 0 ? Bytes.EMPTY : bytes.slice(nameTable.offset(), nameTable.size());
    List<Section> sections = new ArrayList<>(count);
    long covered = 0;
    for (int i = 0; i < count; i++) {
      Section section = section(i, names);
      sections.add(section);
      if (section.hasContent()) {
        covered = cover(covered, section.offset(), section.size(), sectionTable);
      }
    }
    return List.copyOf(sections);
  }

  /** Adds up the sizes of a table's parts, so that no bytes are read once for each of thousands. */
  private long cover(long covered, long offset, long size, long table) {
    long sum = bytes.contains(offset, size) ? covered + size : covered;
    if (sum > MOST_OVERLAP * bytes.size()) {
      throw bytes.malformed(table, "the parts in this table overlap many times over");
    }
    return sum;
  }

  private Section section(int index, Bytes names) {
    Cursor in = bytes.cursor(sectionTable + (long) index * sectionEntrySize());
    long nameOffset = in.u32();
    long room = Math.clamp(names.size() - nameOffset, 1, MAX_NAME_LENGTH);
    String name = names.size() == 0 ? "" : names.paddedString(nameOffset, room);
    int kind = in.i32();
    long flags = in.unsigned(wordSize);
    long address = in.unsigned(wordSize);
    long offset = in.unsigned(wordSize);
    if (type == ElfFile.RELOCATABLE && (flags & Section.ALLOC) != 0) {
      address = offset;
    }
    long size = in.unsigned(wordSize);
    int link = in.i32();
    int info = in.i32();
    return new Section(
        index, name, kind, flags, address, offset, size, link, info, in.unsigned(wordSize));
  }

  private int sectionEntrySize() {
    return 4 * Integer.BYTES + 6 * wordSize;
  }
}
