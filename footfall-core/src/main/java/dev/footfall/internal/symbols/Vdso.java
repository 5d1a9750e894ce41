package dev.footfall.internal.symbols;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import org.jspecify.annotations.Nullable;

/** Reads the vDSO of a running process. All processes of one kernel and address size share one. */
public final class Vdso {
  private Vdso() {}

  /** Null where there is none to read, as on another operating system. */
  public static @Nullable ElfFile own() {
    return of((int) ProcessHandle.current().pid());
  }

  /** Null if the process is gone or may not be read. */
  public static @Nullable ElfFile of(int pid) {
    try (ProcessMemory memory = ProcessMemory.open(pid)) {
      for (ProcessMaps.Region region : ProcessMaps.read(pid).regions()) {
        if (region.path().equals(RecordedFile.VDSO)) {
          byte[] image = memory.read(region.start(), (int) region.size());
          return ElfFile.parse(Bytes.of(RecordedFile.VDSO, image));
        }
      }
      return null;
    } catch (FootfallException e) {
      return null;
    }
  }

  /** The address size, in bytes, of a process that has its vDSO at {@code address}. */
  public static int addressSizeAt(long address) {
    return address >>> Integer.SIZE == 0 ? Integer.BYTES : Long.BYTES;
  }
}
