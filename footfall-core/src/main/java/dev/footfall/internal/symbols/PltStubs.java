package dev.footfall.internal.symbols;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Relocations;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.SymbolTable;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Names PLT stubs by the GOT slot that each jumps through. Their size and order differ from linker
 * to linker, so the code is searched for the jumps.
 */
public final class PltStubs {
  private static final int X86_JUMP_INDIRECT = 0x25ff;
  private static final int X86_JUMP_FROM_EBX = 0xa3ff;
  private static final int X86_JUMP_SIZE = 6;
  private static final int X86_STUB_ALIGNMENT = 8;
  private static final int X86_STUB_SIZE = 16;
  private static final int X86_ENDBR64 = 0xfa1e0ff3;

  private static final int A64_BTI_C = 0xd503245f;
  private static final int A64_ADRP_X16_MASK = 0x9f00001f;
  private static final int A64_ADRP_X16 = 0x90000010;
  private static final int A64_LDR_X17_MASK = 0xffc003ff;
  private static final int A64_LDR_X17 = 0xf9400211;
  private static final int A64_PAGE_BITS = 12;
  private static final int A64_STUB_SIZE = 24;

  private static final int R_386_IRELATIVE = 42;
  private static final int R_X86_64_IRELATIVE = 37;
  private static final int R_AARCH64_IRELATIVE = 1032;

  private final ElfFile elf;
  private final LongObjectHashMap<String> slots = new LongObjectHashMap<>();
  private final List<Symbol> stubs = new ArrayList<>();

  private PltStubs(ElfFile elf) {
    this.elf = elf;
  }

  public static boolean holdsStubs(Section section) {
    return section.isExecutable()
        && (section.name().startsWith(".plt") || section.name().equals(".iplt"));
  }

  /** The stubs in order. {@code functions} names the resolvers of indirect functions. */
  static List<Symbol> of(ElfFile elf, SymbolIndex functions) {
    PltStubs plt = new PltStubs(elf);
    for (Relocations relocations : elf.dynamicRelocations()) {
      plt.nameSlots(relocations, functions);
    }
    for (Section section : elf.sections()) {
      if (holdsStubs(section)) {
        Bytes code = elf.content(section).withOrder(ByteOrder.LITTLE_ENDIAN);
        switch (elf.machine()) {
          case ElfFile.X86_64, ElfFile.I386 -> plt.scanX86(section, code);
          case ElfFile.AARCH64 -> plt.scanAarch64(section, code);
          default -> {}
        }
      }
    }
    return plt.stubs;
  }

  private void nameSlots(Relocations relocations, SymbolIndex functions) {
    SymbolTable symbols = elf.dynamicSymbols();
    int indirect =
        switch (elf.machine()) {
          case ElfFile.AARCH64 -> R_AARCH64_IRELATIVE;
          case ElfFile.I386 -> R_386_IRELATIVE;
          default -> R_X86_64_IRELATIVE;
        };
    for (int i = 0; i < relocations.size(); i++) {
      if (relocations.symbol(i) != 0) {
        slots.put(relocations.address(i), symbols.name(relocations.symbol(i)));
      } else if (relocations.type(i) == indirect) {
        long resolver = relocations.addend(i);
        Symbol function = functions.at(resolver);
        slots.put(
            relocations.address(i),
            function == null ? "*ABS*+" + Text.hex(resolver) : function.name());
      }
    }
  }

  private void scanX86(Section section, Bytes code) {
    Section got = elf.section(elf.section(".got.plt") == null ? ".got" : ".got.plt");
    for (long at = 0; at + X86_JUMP_SIZE <= code.size(); at++) {
      long slot = code.i32(at + 2);
      if (code.u16(at) == X86_JUMP_INDIRECT) {
        slot += elf.machine() == ElfFile.I386 ? 0 : section.address() + at + X86_JUMP_SIZE;
      } else if (code.u16(at) == X86_JUMP_FROM_EBX && got != null) {
        slot += got.address();
      } else {
        continue;
      }
      long wide = at & -X86_STUB_SIZE;
      long start = code.i32(wide) == X86_ENDBR64 ? wide : at & -X86_STUB_ALIGNMENT;
      add(section, start, X86_STUB_SIZE, slot);
    }
  }

  private void scanAarch64(Section section, Bytes code) {
    for (long at = 0; at + 2 * Integer.BYTES <= code.size(); at += Integer.BYTES) {
      int adrp = code.i32(at);
      int load = code.i32(at + Integer.BYTES);
      if ((adrp & A64_ADRP_X16_MASK) == A64_ADRP_X16 && (load & A64_LDR_X17_MASK) == A64_LDR_X17) {
        int pages = (adrp << 8 >> 13) << 2 | (adrp >>> 29 & 3); // immhi:immlo
        long page = (((section.address() + at) >>> A64_PAGE_BITS) + pages) << A64_PAGE_BITS;
        boolean guarded = at > 0 && code.i32(at - Integer.BYTES) == A64_BTI_C;
        long slot = page + (long) (load >>> 10 & 0xfff) * Long.BYTES;
        add(section, guarded ? at - Integer.BYTES : at, A64_STUB_SIZE, slot);
      }
    }
  }

  /** Adds a stub of at most {@code size} bytes, and ends the one before it. */
  private void add(Section section, long offset, long size, long slot) {
    String name = slots.get(slot);
    if (name == null) {
      return;
    }
    long address = section.address() + offset;
    if (!stubs.isEmpty() && stubs.getLast().contains(address)) {
      Symbol last = stubs.removeLast();
      stubs.add(new Symbol(last.name(), last.address(), address - last.address()));
    }
    stubs.add(new Symbol(name.concat("@plt"), address, Math.min(size, section.size() - offset)));
  }
}
