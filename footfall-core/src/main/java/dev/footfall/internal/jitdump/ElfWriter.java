package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.SymbolTable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Lays out an ELF file that is only to be read: sections and symbols, and no segments. */
final class ElfWriter {
  private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F'};
  private static final int VERSION = 1;
  private static final int IDENT_SIZE = 16;
  private static final int SYMTAB_SHNDX = 18;

  /** From here on, section numbers do not fit their 16-bit fields and are given elsewhere. */
  private static final int FIRST_RESERVED_SECTION = 0xff00;

  private static final int ESCAPE = 0xffff;

  /** The tables come first, so that the links between them are small and known. */
  private static final int NAMES = 1;

  private static final int SYMBOLS = 2;
  private static final int FIRST_ADDED = 3;

  /** Its content is written last, and has {@code size} bytes if its type stores any. */
  private record Part(
      int name,
      int type,
      int flags,
      long address,
      long size,
      int link,
      OutputFile.Content content) {
    long storedSize() {
      return type == 0 || type == Section.NOBITS ? 0 : size;
    }
  }

  private final DumpMachine target;
  private final ByteOrder order;
  private final boolean wide;
  private final List<Part> added = new ArrayList<>();
  private final ByteSink names = new ByteSink().u8(0);
  private final ByteSink symbols;
  private final ByteSink symbolSections;

  ElfWriter(DumpMachine target, ByteOrder order) {
    this.target = target;
    this.order = order;
    wide = target.wordSize() == Long.BYTES;
    symbols = new ByteSink(order).zeros(symbolSize());
    symbolSections = new ByteSink(order).u32(0);
  }

  /** Adds an executable section, and returns its number. */
  int addCode(String name, int type, long address, long size, OutputFile.Content content) {
    added.add(
        new Part(intern(name), type, Section.ALLOC | Section.EXECINSTR, address, size, 0, content));
    return FIRST_ADDED + added.size() - 1;
  }

  void addData(String name, long size, OutputFile.Content content) {
    added.add(new Part(intern(name), Section.PROGBITS, 0, 0, size, 0, content));
  }

  void addFunction(String name, int section, long address, long size) {
    boolean escaped = section >= FIRST_RESERVED_SECTION;
    symbols.u32(intern(name));
    if (!wide) {
      symbols.u32(address).u32(size);
    }
    symbols
        .u8(SymbolTable.GLOBAL << 4 | SymbolTable.FUNCTION)
        .u8(0)
        .u16(escaped ? ESCAPE : section);
    if (wide) {
      symbols.u64(address).u64(size);
    }
    symbolSections.u32(escaped ? section : 0);
  }

  void writeTo(OutputStream out) throws IOException {
    List<Part> parts = allParts();
    int word = target.wordSize();
    ByteSink table = new ByteSink(order);
    long offset = headerSize();
    for (Part part : parts) {
      describe(part, part.type() == 0 ? 0 : offset, table);
      offset += part.storedSize() + padding(part);
    }
    ByteSink header = new ByteSink(order).bytes(MAGIC).u8(wide ? 2 : 1);
    header.u8(order.equals(ByteOrder.BIG_ENDIAN) ? 2 : 1).u8(VERSION).align(IDENT_SIZE);
    header.u16(ElfFile.EXECUTABLE).u16(target.machine()).u32(VERSION);
    header.unsigned(0, word).unsigned(0, word).unsigned(offset, word).u32(0);
    header.u16(headerSize()).u16(0).u16(0).u16(table.size() / parts.size());
    header.u16(parts.size() < FIRST_RESERVED_SECTION ? parts.size() : 0).u16(NAMES).writeTo(out);
    for (Part part : parts) {
      part.content().writeTo(out);
      out.write(new byte[padding(part)]);
    }
    table.writeTo(out);
  }

  private List<Part> allParts() {
    if (FIRST_ADDED + added.size() >= FIRST_RESERVED_SECTION) {
      added.add(table(intern(".symtab_shndx"), SYMTAB_SHNDX, SYMBOLS, symbolSections));
    }
    int count = FIRST_ADDED + added.size();
    int symbolsName = intern(".symtab");
    List<Part> parts = new ArrayList<>();
    parts.add(new Part(0, 0, 0, 0, count < FIRST_RESERVED_SECTION ? 0 : count, 0, _ -> {}));
    parts.add(table(intern(".strtab"), Section.STRTAB, 0, names));
    parts.add(table(symbolsName, Section.SYMTAB, NAMES, symbols));
    parts.addAll(added);
    return parts;
  }

  private void describe(Part part, long offset, ByteSink table) {
    int word = target.wordSize();
    int entrySize =
        switch (part.type()) {
          case Section.SYMTAB -> symbolSize();
          case SYMTAB_SHNDX -> Integer.BYTES;
          default -> 0;
        };
    int firstGlobalSymbol = part.type() == Section.SYMTAB ? 1 : 0;
    table.u32(part.name()).u32(part.type()).unsigned(part.flags(), word);
    table.unsigned(part.address(), word).unsigned(offset, word).unsigned(part.size(), word);
    table.u32(part.link()).u32(firstGlobalSymbol);
    table.unsigned(Math.min(entrySize, word), word).unsigned(entrySize, word);
  }

  private static Part table(int name, int type, int link, ByteSink content) {
    return new Part(name, type, 0, 0, content.size(), link, content::writeTo);
  }

  private int padding(Part part) {
    return Math.floorMod(-part.storedSize(), target.wordSize());
  }

  private int intern(String name) {
    int offset = names.size();
    names.cString(name);
    return offset;
  }

  private int headerSize() {
    return wide ? 64 : 52;
  }

  private int symbolSize() {
    return wide ? 24 : 16;
  }
}
