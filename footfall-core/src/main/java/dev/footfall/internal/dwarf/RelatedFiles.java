package dev.footfall.internal.dwarf;

import dev.footfall.internal.elf.ElfFile;
import java.util.List;

/** Finds the other files that DWARF may point to. The reader checks that they belong. */
public interface RelatedFiles {
  /** The .dwp files that may hold the binary's split units. */
  List<ElfFile> packages();

  /** The files that may be the .dwo that the compiler wrote to {@code path}. */
  List<ElfFile> splitFiles(String path);

  /** The files that may be the one, made by dwz, that several binaries share. */
  List<ElfFile> supplements(String path, String idHex);
}
