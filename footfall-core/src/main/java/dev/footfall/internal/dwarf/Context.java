package dev.footfall.internal.dwarf;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.tables.RangeIndex;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What all units of one binary share: where its code is, its other files, and its warnings. */
final class Context {
  private record Link(String path, String id) {}

  private final ElfFile file;
  private final RelatedFiles related;
  private final Diagnostics diagnostics;
  private final RangeIndex code;
  private final AtomicBoolean toldOfDamage = new AtomicBoolean();
  private final AtomicBoolean toldOfSplitUnits = new AtomicBoolean();
  private @Nullable List<PackageFile> packages;
  private @Nullable InfoSection supplement;
  private boolean soughtSupplement;

  Context(ElfFile file, RelatedFiles related, Diagnostics diagnostics) {
    this.file = file;
    this.related = related;
    this.diagnostics = diagnostics;
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    for (Section section : file.sections()) {
      if (section.isLoaded() && section.isExecutable()) {
        ranges.add(section.address(), section.address() + section.size(), section.index());
      }
    }
    code = ranges.build();
  }

  /** False for the addresses that linkers give to the code they discard: 0, 1, -1 and -2. */
  boolean isCode(long address) {
    return code.find(address) != RangeIndex.NONE;
  }

  /** A section's content; empty, with a warning, if it is unreadable. */
  Bytes content(ElfFile owner, String sectionName) {
    try {
      return owner.content(sectionName);
    } catch (FootfallException e) {
      damaged(e);
      return owner.bytes().slice(0, 0);
    }
  }

  void damaged(FootfallException cause) {
    if (!toldOfDamage.getAndSet(true)) {
      diagnostics.warn(
          cause.getMessage() + "; some lines and inlined frames are lost: restore the file");
    }
  }

  /** The split unit that a skeleton points to; null, with a warning, if it is not found. */
  @Nullable Unit splitUnit(Unit skeleton, String path) {
    for (PackageFile candidate : packages()) {
      Unit unit = matching(candidate.share(this, skeleton), skeleton);
      if (unit != null) {
        return unit;
      }
    }
    for (ElfFile candidate : related.splitFiles(path)) {
      // gcc gives each type unit a section of its own, all with this name.
      for (Section section : candidate.sections()) {
        if (section.name().endsWith("debug_info.dwo")) {
          Bytes info = candidate.content(section);
          Unit unit = matching(new InfoSection(this, candidate, info, skeleton), skeleton);
          if (unit != null) {
            return unit;
          }
        }
      }
    }
    if (!toldOfSplitUnits.getAndSet(true)) {
      diagnostics.warn(
          file.name()
              + ": split DWARF such as "
              + path
              + " is missing or from another build, so inlined frames are lost;"
              + " give the .dwo files or the .dwp with --symbol-dir");
    }
    return null;
  }

  private static @Nullable Unit matching(@Nullable InfoSection info, Unit skeleton) {
    if (info != null) {
      for (long offset : info.unitOffsets()) {
        if (info.unit(offset).splitId() == skeleton.splitId()) {
          return info.unit(offset);
        }
      }
    }
    return null;
  }

  private synchronized List<PackageFile> packages() {
    if (packages == null) {
      packages = related.packages().stream().map(dwp -> new PackageFile(this, dwp)).toList();
    }
    return packages;
  }

  /** The file that dwz moved shared entries to; null, with a warning, if it is not found. */
  synchronized @Nullable InfoSection supplement() {
    if (!soughtSupplement) {
      soughtSupplement = true;
      Link link = link(file);
      supplement = link == null ? null : findSupplement(link);
    }
    return supplement;
  }

  private @Nullable InfoSection findSupplement(Link link) {
    for (ElfFile candidate : related.supplements(link.path, link.id)) {
      Link own = link(candidate);
      if (link.id.equals(own == null ? candidate.buildId() : own.id)) {
        return new InfoSection(this, candidate, content(candidate, ".debug_info"), null);
      }
    }
    diagnostics.warn(
        file.name()
            + ": its shared debug file "
            + link.path
            + " is missing or from another build, so inlined frames are lost;"
            + " give it with --symbol-dir");
    return null;
  }

  private @Nullable Link link(ElfFile owner) {
    Cursor gnu = content(owner, ".gnu_debugaltlink").cursor(0);
    if (gnu.hasRemaining()) {
      return new Link(gnu.cString(), hex(gnu.slice(gnu.remaining())));
    }
    Cursor standard = content(owner, ".debug_sup").cursor(0);
    if (standard.hasRemaining()) {
      standard.skip(Short.BYTES + Byte.BYTES); // version, and whether this is the supplement
      return new Link(standard.cString(), hex(standard.slice(standard.uleb128())));
    }
    return null;
  }

  private static String hex(Bytes id) {
    return HexFormat.of().formatHex(id.toArray(0, id.size()));
  }
}
