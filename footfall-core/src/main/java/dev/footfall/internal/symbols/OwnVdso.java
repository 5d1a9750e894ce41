package dev.footfall.internal.symbols;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import org.jspecify.annotations.Nullable;

/** The vDSO of this process, which is that of every 64-bit process under the running kernel. */
final class OwnVdso {
  static final String NAME = "[vdso]";

  private OwnVdso() {}

  /** Null where there is none to read, as on another operating system. */
  static @Nullable ElfFile read() {
    try (ProcessMemory memory = ProcessMemory.openOwn()) {
      for (ProcessMaps.Region region : ProcessMaps.read(memory.pid()).regions()) {
        if (region.path().equals(NAME)) {
          return ElfFile.parse(Bytes.of(NAME, memory.read(region.start(), (int) region.size())));
        }
      }
      return null;
    } catch (FootfallException e) {
      return null;
    }
  }
}
