package dev.footfall.internal.symbols.live;

import dev.footfall.FootfallException;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.symbols.SearchPath;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks for a binary's separate debug file in a process's own view, such as its container. */
public final class DebugFileSearch {
  private DebugFileSearch() {}

  /** Null if there is none. With no build id, whoever reads it must check the link's CRC. */
  public static @Nullable PinnedFile inRootOf(int pid, String path, PinnedFile binary) {
    try {
      for (Path place : binary.read(content -> placesOf(ElfFile.parse(content), path))) {
        PinnedFile file = PinnedFile.at(LiveFiles.inRoot(pid, place.toString()));
        if (file != null
            && !file.isAt(place.toString())
            && !place.toString().equals(path)
            && Objects.equals(LiveFiles.buildIdOf(file), LiveFiles.buildIdOf(binary))) {
          return file;
        } else if (file != null) {
          file.close();
        }
      }
      return null;
    } catch (FootfallException damaged) {
      return null;
    }
  }

  private static Set<Path> placesOf(ElfFile binary, String path) {
    return Dwarf.isIn(binary) ? Set.of() : SearchPath.ofInstalledDebugFile(binary, path);
  }
}
