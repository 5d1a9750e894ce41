package dev.footfall.internal.dwarf;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The DWARF of one linked binary. No method throws: damage costs what it touches, and is told once
 * as a warning. Thread-safe.
 */
public final class Dwarf {
  private static final long WORTH_A_THREAD = 256 << 10;
  private static final List<DebugSection> USUAL_SECTIONS =
      List.of(
          DebugSection.ABBREV,
          DebugSection.STR,
          DebugSection.RNGLISTS,
          DebugSection.RANGES,
          DebugSection.LINE);

  private final Context context;
  private final InfoSection info;
  private final UnitMap unitMap;

  /** Reads from a binary, or from its separate debug file. */
  public Dwarf(ElfFile file, RelatedFiles related, Diagnostics diagnostics) {
    context = new Context(file, related, diagnostics);
    expandAhead(file);
    info = new InfoSection(context, file, context.content(file, ".debug_info"), null);
    unitMap = new UnitMap(info, context.content(file, ".debug_aranges"));
  }

  /** Has another thread expand what nearly every question needs besides {@code .debug_info}. */
  private static void expandAhead(ElfFile file) {
    Section entries = file.storedSection(".debug_info");
    if (entries != null && entries.isCompressed() && entries.size() >= WORTH_A_THREAD) {
      Parallel.inBackground(
          () -> USUAL_SECTIONS.forEach(section -> file.content(section.sectionName(false))));
    }
  }

  /** Whether a file has DWARF that can be read. An object file's still awaits relocation. */
  public static boolean isIn(ElfFile file) {
    return file.storedSection(".debug_info") != null && file.type() != ElfFile.RELOCATABLE;
  }

  /** What an address is in the source, innermost first. Empty if DWARF does not say. */
  public List<DwarfFrame> frames(long address) {
    Unit unit = unitAt(address);
    return unit == null ? List.of() : unit.functions().frames(address);
  }

  /** As {@link #frames}, for a reader that goes through code in order. */
  public FrameWalker walkFrames() {
    return new FrameWalker(this, true);
  }

  /** As {@link #walkFrames}, for one that will not come back, so that no function is kept. */
  public FrameWalker walkFramesOnce() {
    return new FrameWalker(this, false);
  }

  /** Every named function that has code, in the order of the entries. This reads every unit. */
  public List<DwarfFunction> functions() {
    List<DwarfFunction> functions = new ArrayList<>();
    for (Unit unit : units()) {
      unit.functions().addAllTo(functions);
    }
    return functions;
  }

  public int unitCount() {
    return info.unitOffsets().length;
  }

  /** The units whose headers are whole, with split units in the place of their skeletons. */
  public List<Unit> units() {
    return units(1);
  }

  /** As {@link #units()}. Reading a unit's root takes most of its abbreviations. */
  public List<Unit> units(int threads) {
    long[] offsets = info.unitOffsets();
    @Nullable Unit[] read = new Unit[offsets.length];
    Parallel.forEach(threads, offsets.length, i -> read[i] = unit(offsets[i]));
    List<Unit> units = new ArrayList<>();
    for (Unit unit : read) {
      if (unit != null) {
        units.add(unit);
      }
    }
    return units;
  }

  /** Asks for every split and shared file now, instead of when an address needs it. */
  public void openRelatedFiles() {
    units();
    try {
      context.supplement();
    } catch (FootfallException e) {
      context.damaged(e);
    }
  }

  /** The unit that covers an address, or null. */
  public @Nullable Unit unitAt(long address) {
    long offset = unitMap.unitAt(address);
    return offset == RangeIndex.NONE ? null : unit(offset);
  }

  private @Nullable Unit unit(long offset) {
    try {
      return info.unit(offset).full();
    } catch (FootfallException e) {
      context.damaged(e);
      return null;
    }
  }
}
