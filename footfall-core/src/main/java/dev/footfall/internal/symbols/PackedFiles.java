package dev.footfall.internal.symbols;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.RelatedFiles;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.pack.Pack;
import dev.footfall.internal.pack.PackEntry;
import dev.footfall.internal.pack.PackEntry.Role;
import dev.footfall.internal.pack.PackWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The binaries and debug files in a pack: how they get there, and how they are found again. */
public final class PackedFiles {
  private final Pack pack;
  private final Diagnostics diagnostics;

  PackedFiles(Pack pack, Diagnostics diagnostics) {
    this.pack = pack;
    this.diagnostics = diagnostics;
  }

  /** Adds a binary with all of its debug information, under the path and id that were recorded. */
  public static void add(PackWriter pack, String path, @Nullable String buildId, Binary binary) {
    ElfFile elf = binary.elf();
    pack.add(Role.BINARY, path, BuildIds.normalized(buildId), elf.bytes());
    ElfFile debug = binary.debugFile();
    if (debug != null) {
      pack.add(Role.DEBUG, elf.name(), null, debug.bytes());
    }
    ElfFile holder = binary.dwarfHolder();
    if (Dwarf.isIn(holder)) {
      RelatedFiles collector = new Collector(pack, elf.name(), binary.relatedFiles(holder));
      new Dwarf(holder, collector, binary.diagnostics()).openRelatedFiles();
    }
  }

  String name() {
    return pack.name();
  }

  /** The binary that was packed for this path, or else any with this build id. */
  @Nullable ElfFile binary(RecordedFile file) {
    FileIdentity identity = file.identity();
    List<PackEntry> candidates = new ArrayList<>();
    for (PackEntry entry : pack.entries(Role.BINARY)) {
      if (Objects.equals(entry.buildId(), file.buildId()) && entry.key().equals(file.path())) {
        candidates.addFirst(entry);
      } else if (file.buildId() != null && file.buildId().equals(entry.buildId())) {
        candidates.addLast(entry);
      }
    }
    // With no build id, one path may have several entries, which only their content tells apart.
    for (PackEntry entry : candidates) {
      ElfFile elf = parse(pack.content(entry));
      if (elf != null && (identity == null ? candidates.size() == 1 : identity.matches(elf))) {
        return elf;
      } else if (elf != null && file.buildId() != null) {
        diagnostics.damage(name() + ": its copy of " + file.path() + " is not the recorded build");
      }
    }
    return null;
  }

  List<ElfFile> files(Role role, String key) {
    List<ElfFile> files = new ArrayList<>();
    for (Bytes content : pack.contents(role, key)) {
      ElfFile elf = parse(content);
      if (elf != null) {
        files.add(elf);
      }
    }
    return files;
  }

  @Nullable Bytes kallsyms() {
    List<Bytes> lists = pack.contents(Role.KALLSYMS, "");
    return lists.isEmpty() ? null : lists.getFirst();
  }

  /** What the pack has for a binary, and else what {@code local} has. The reader checks all ids. */
  RelatedFiles relatedTo(String binaryName, RelatedFiles local) {
    return new RelatedFiles() {
      @Override
      public List<ElfFile> packages() {
        List<ElfFile> packed = files(Role.DWP, binaryName);
        return packed.isEmpty() ? local.packages() : packed;
      }

      @Override
      public List<ElfFile> splitFiles(String path) {
        List<ElfFile> packed = files(Role.DWO, path);
        return packed.isEmpty() ? local.splitFiles(path) : packed;
      }

      @Override
      public List<ElfFile> supplements(String path, String idHex) {
        List<ElfFile> packed = files(Role.SUPPLEMENT, idHex);
        return packed.isEmpty() ? local.supplements(path, idHex) : packed;
      }
    };
  }

  private @Nullable ElfFile parse(@Nullable Bytes content) {
    try {
      return content == null ? null : ElfFile.parse(content);
    } catch (FootfallException e) {
      diagnostics.damage(name() + ": " + e.getMessage());
      return null;
    }
  }

  /** Packs whatever the DWARF reader asks for. */
  private record Collector(PackWriter pack, String binaryName, RelatedFiles source)
      implements RelatedFiles {
    @Override
    public List<ElfFile> packages() {
      return keep(Role.DWP, binaryName, source.packages());
    }

    @Override
    public List<ElfFile> splitFiles(String path) {
      return keep(Role.DWO, path, source.splitFiles(path));
    }

    @Override
    public List<ElfFile> supplements(String path, String idHex) {
      return keep(Role.SUPPLEMENT, idHex, source.supplements(path, idHex));
    }

    private List<ElfFile> keep(Role role, String key, List<ElfFile> files) {
      files.forEach(file -> pack.add(role, key, null, file.bytes()));
      return files;
    }
  }
}
