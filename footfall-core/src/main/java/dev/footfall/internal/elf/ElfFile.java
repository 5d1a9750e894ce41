package dev.footfall.internal.elf;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ELF file. Only its headers are read at first; a damaged part throws {@link MalformedException}
 * when it is asked for. Thread-safe.
 */
public final class ElfFile {
  public static final int RELOCATABLE = 1;
  public static final int EXECUTABLE = 2;
  public static final int SHARED = 3;

  public static final int I386 = 3;
  public static final int ARM = 40;
  public static final int X86_64 = 62;
  public static final int AARCH64 = 183;
  public static final int RISCV = 243;

  private static final int MAGIC = 0x464c457f;
  private static final int CLASS_OFFSET = 4;
  private static final int ORDER_OFFSET = 5;

  private final Bytes bytes;
  private final int addressSize;
  private final Headers headers;
  private final List<Segment> segments;
  private final List<Section> sections;
  private final @Nullable String damage;
  private final boolean debugOnly;
  private final LoadLayout layout;
  private final CompressedSections compressed;
  private volatile @Nullable SymbolTable symbols;
  private volatile @Nullable SymbolTable dynamicSymbols;

  private ElfFile(Bytes bytes, int addressSize) {
    this.bytes = bytes;
    this.addressSize = addressSize;
    compressed = new CompressedSections(bytes.size(), addressSize);
    headers = new Headers(bytes, addressSize);
    segments = headers.segments();
    List<Section> readable = List.of();
    String problem = null;
    try {
      readable = headers.sections();
    } catch (MalformedException e) {
      problem = e.getMessage();
    }
    sections = readable;
    damage = problem;
    Section text = section(".text");
    debugOnly = text != null && !text.hasContent();
    layout = new LoadLayout(segments, sections, debugOnly);
  }

  public static ElfFile open(Path file) {
    return parse(Bytes.map(file));
  }

  public static ElfFile parse(Bytes bytes) {
    if (!isElf(bytes)) {
      throw new FootfallException(bytes.name() + ": not an ELF file");
    }
    int addressSize =
        switch (bytes.u8(CLASS_OFFSET)) {
          case 1 -> Integer.BYTES;
          case 2 -> Long.BYTES;
          default -> throw bytes.malformed(CLASS_OFFSET, "neither a 32-bit nor a 64-bit ELF file");
        };
    ByteOrder order =
        switch (bytes.u8(ORDER_OFFSET)) {
          case 1 -> ByteOrder.LITTLE_ENDIAN;
          case 2 -> ByteOrder.BIG_ENDIAN;
          default -> throw bytes.malformed(ORDER_OFFSET, "unknown ELF byte order");
        };
    return new ElfFile(bytes.withOrder(order), addressSize);
  }

  public static boolean isElf(Bytes bytes) {
    return bytes.size() >= Integer.BYTES
        && bytes.withOrder(ByteOrder.LITTLE_ENDIAN).i32(0) == MAGIC;
  }

  /** The whole file, in its byte order. */
  public Bytes bytes() {
    return bytes;
  }

  public String name() {
    return bytes.name();
  }

  /** 4 or 8. */
  public int addressSize() {
    return addressSize;
  }

  /** {@link #EXECUTABLE}, {@link #SHARED} and so on. */
  public int type() {
    return headers.type;
  }

  /** {@link #X86_64}, {@link #AARCH64} and so on. */
  public int machine() {
    return headers.machine;
  }

  public long entry() {
    return headers.entry;
  }

  /** Why the section table is unreadable, as in a truncated file; null if nothing is wrong. */
  public @Nullable String damage() {
    return damage;
  }

  /** Whether this is a separate debug file: it has its binary's addresses, but not its code. */
  public boolean isDebugOnly() {
    return debugOnly;
  }

  public List<Segment> segments() {
    return segments;
  }

  public List<Section> sections() {
    return sections;
  }

  public @Nullable Section section(String name) {
    for (Section section : sections) {
      if (section.name().equals(name)) {
        return section;
      }
    }
    return null;
  }

  /** The section of that name or its {@code .zdebug} form, if it has bytes in this file. */
  public @Nullable Section storedSection(String name) {
    Section section = section(name);
    if (section == null && name.startsWith(".debug")) {
      section = section(".z".concat(name.substring(1)));
    }
    return section != null && section.hasContent() && section.size() != 0 ? section : null;
  }

  /** The content of a section, expanded if need be. Empty if there is no such section. */
  public Bytes content(String sectionName) {
    Section section = storedSection(sectionName);
    return section == null ? bytes.slice(0, 0) : content(section);
  }

  /** The content of a section, expanded if need be. */
  public Bytes content(Section section) {
    if (!section.hasContent()) {
      return bytes.slice(0, 0);
    }
    Bytes stored = bytes.slice(section.offset(), section.size());
    return section.isCompressed() ? compressed.content(section, stored) : stored;
  }

  /** The small ELF file of symbols that some distributions pack into a stripped binary, or null. */
  public @Nullable ElfFile miniDebugInfo() {
    Section section = storedSection(".gnu_debugdata");
    return section == null ? null : parse(compressed.expandXz(section, content(section)));
  }

  /** The bytes from a link-time address to the end of its segment; empty if the file has none. */
  public Bytes contentAt(long linkAddress) {
    long offset = fileOffset(linkAddress);
    if (debugOnly || !bytes.contains(offset, 1)) {
      return bytes.slice(0, 0);
    }
    return bytes.slice(offset, Math.clamp(layout.sizeFrom(linkAddress), 0, bytes.size() - offset));
  }

  /** The link-time address of a byte of the binary, or -1 if it is not loaded. */
  public long linkAddress(long fileOffset) {
    return layout.linkAddress(fileOffset);
  }

  /** Where a link-time address lies in the binary, or -1 if nowhere. */
  public long fileOffset(long linkAddress) {
    return layout.fileOffset(linkAddress);
  }

  /** {@code .symtab}, which is empty in a stripped file. */
  public SymbolTable symbols() {
    SymbolTable table = symbols;
    if (table == null) {
      table = symbolTable(Section.SYMTAB);
      symbols = table;
    }
    return table;
  }

  /** {@code .dynsym}, which is empty in a static file. */
  public SymbolTable dynamicSymbols() {
    SymbolTable table = dynamicSymbols;
    if (table == null) {
      table = readDynamicSymbols();
      dynamicSymbols = table;
    }
    return table;
  }

  private SymbolTable readDynamicSymbols() {
    if (sections.isEmpty()) {
      DynamicSegment dynamic = new DynamicSegment(this);
      return new SymbolTable(this, dynamic.symbols(), dynamic.names(), true);
    }
    return symbolTable(Section.DYNSYM);
  }

  private SymbolTable symbolTable(int type) {
    Section section = sectionOfType(type);
    return section == null
        ? new SymbolTable(this, Bytes.EMPTY, Bytes.EMPTY, false)
        : new SymbolTable(this, content(section), linkedContent(section), type == Section.DYNSYM);
  }

  /** The tables that the dynamic linker applies. */
  public List<Relocations> dynamicRelocations() {
    List<Relocations> tables = new ArrayList<>();
    for (Section section : sections) {
      if (section.isLoaded() && (section.type() == Section.RELA || section.type() == Section.REL)) {
        tables.add(new Relocations(content(section), addressSize, section.type() == Section.RELA));
      }
    }
    return tables;
  }

  /** The notes that are whole. */
  public List<Note> notes() {
    List<Note> notes = new ArrayList<>();
    for (Section section : sections) {
      if (section.type() == Section.NOTE && bytes.contains(section.offset(), section.size())) {
        Note.readAll(bytes.slice(section.offset(), section.size()), section.alignment(), notes);
      }
    }
    for (Segment segment : notes.isEmpty() ? segments : List.<Segment>of()) {
      if (segment.type() == Segment.NOTE && bytes.contains(segment.offset(), segment.fileSize())) {
        Note.readAll(bytes.slice(segment.offset(), segment.fileSize()), segment.alignment(), notes);
      }
    }
    return notes;
  }

  /** The GNU build id in lower-case hexadecimal, or null. */
  public @Nullable String buildId() {
    return Note.buildIdAmong(notes());
  }

  public @Nullable DebugLink debugLink() {
    Cursor in = content(".gnu_debuglink").cursor(0);
    if (!in.hasRemaining()) {
      return null;
    }
    String fileName = in.cString();
    in.skip(-in.position() & (Integer.BYTES - 1));
    return new DebugLink(fileName, in.u32());
  }

  @Nullable Section sectionOfType(int type) {
    for (Section section : sections) {
      if (section.type() == type) {
        return section;
      }
    }
    return null;
  }

  /** The content of the string table that a section links to. */
  Bytes linkedContent(Section section) {
    if (section.link() <= 0 || section.link() >= sections.size()) {
      throw bytes.malformed(section.offset(), section.name() + " links to no section");
    }
    return content(sections.get(section.link()));
  }
}
