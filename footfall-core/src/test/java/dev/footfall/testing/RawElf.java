package dev.footfall.testing;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** Lays out an x86-64 library section by section, for the shapes that no linker makes. */
public final class RawElf {
  /** The address and file offset of {@code .text}, which is section 1. */
  public static final long CODE = 0x100;

  private static final int HEADER_SIZE = 64;
  private static final int SEGMENT_SIZE = 56;
  private static final int READ_AND_EXECUTE = 5;
  private static final int GLOBAL_FUNCTION = 0x12;

  private final ByteSink body = new ByteSink().zeros((int) CODE);
  private final ByteSink table = new ByteSink().zeros(HEADER_SIZE);
  private final ByteSink names = new ByteSink().u8(0);
  private final int codeSize;
  private long segmentAddress = CODE;

  /** With one segment that holds this code. */
  public RawElf(byte[] code) {
    codeSize = code.length;
    section(
        ".text", Section.PROGBITS, Section.ALLOC | Section.EXECINSTR, new ByteSink().bytes(code));
  }

  /** Code that is nothing but {@code ret}. */
  public static RawElf returning(int size) {
    byte[] code = new byte[size];
    Arrays.fill(code, (byte) 0xc3);
    return new RawElf(code);
  }

  public RawElf section(String name, ByteSink content) {
    return section(name, Section.PROGBITS, 0, content);
  }

  /** It links to the next section. */
  public RawElf section(String name, int type, int flags, ByteSink content) {
    long offset = body.size();
    body.bytes(content);
    return header(name, type, flags, offset, content.size());
  }

  /** Another header for bytes that are already there. */
  public RawElf header(String name, int type, int flags, long offset, long size) {
    int next = table.size() / HEADER_SIZE + 1;
    table.u32(names.size()).u32(type).u64(flags).u64(offset).u64(offset).u64(size);
    table.u32(next).u32(0).u64(1).u64(0);
    names.cString(name);
    return this;
  }

  /** Functions of one size, one after the other, whose names start at these offsets. */
  public RawElf functions(int size, ByteSink strings, int... nameOffsets) {
    ByteSink symbols = new ByteSink().zeros(24);
    for (int i = 0; i < nameOffsets.length; i++) {
      symbols.u32(nameOffsets[i]).u8(GLOBAL_FUNCTION).u8(0).u16(1);
      symbols.u64(CODE + (long) i * size).u64(size);
    }
    return section(".symtab", Section.SYMTAB, 0, symbols)
        .section(".strtab", Section.STRTAB, 0, strings);
  }

  /** One function that has all the code. */
  public RawElf function(String name) {
    return functions(codeSize, new ByteSink().u8(0).cString(name), 1);
  }

  /** Moves the segment, and nothing that refers to it. */
  public RawElf loadedAt(long address) {
    segmentAddress = address;
    return this;
  }

  public ElfFile build() {
    section(".shstrtab", Section.STRTAB, 0, new ByteSink().bytes(names).cString(".shstrtab"));
    int count = table.size() / HEADER_SIZE;
    ByteSink head = new ByteSink().cString("\177ELF\2\1\1").align(16);
    head.u16(ElfFile.SHARED).u16(ElfFile.X86_64).u32(1).u64(0).u64(HEADER_SIZE).u64(body.size());
    head.u32(0)
        .u16(HEADER_SIZE)
        .u16(SEGMENT_SIZE)
        .u16(1)
        .u16(HEADER_SIZE)
        .u16(count)
        .u16(count - 1L);
    head.u32(Segment.LOAD).u32(READ_AND_EXECUTE).u64(CODE).u64(segmentAddress).u64(0);
    head.u64(codeSize).u64(codeSize).u64(1);
    byte[] file = body.bytes(table).toArray();
    System.arraycopy(head.toArray(), 0, file, 0, head.size());
    return ElfFile.parse(Bytes.of("raw", file));
  }

  /** As {@link #build}, with its symbols and DWARF. */
  public Binary open(Diagnostics diagnostics) {
    return new BinaryLocator(SymbolPaths.DEFAULT, Map.of(), diagnostics)
        .open(build(), Path.of("/no/such/raw"));
  }
}
