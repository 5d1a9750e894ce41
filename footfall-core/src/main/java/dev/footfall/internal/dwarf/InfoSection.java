package dev.footfall.internal.dwarf;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Allowance;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.StringTable;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.tables.RangeIndex;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A {@code .debug_info} section, its units, and the sections that they point into. Thread-safe. */
final class InfoSection {
  /** GCC lets nested scopes share the end of a range list. Nothing else is read twice. */
  private static final int MOST_OVERLAP = 16;

  final Context context;
  final Bytes bytes;

  /** If this section is in a .dwo or .dwp file, the unit in the binary that points to it. */
  final @Nullable Unit skeleton;

  private final ElfFile file;
  private final AtomicReferenceArray<@Nullable Bytes> sections =
      new AtomicReferenceArray<>(DebugSection.values().length);
  private final Map<Long, Unit> units = new ConcurrentHashMap<>();
  private final Map<String, Abbreviations> abbreviations = new HashMap<>();
  private final Map<String, AbbreviationPool> pools = new HashMap<>();
  private final Map<String, Lazy<LineTable>> lineTables = new HashMap<>();
  private final Lazy<StringTable> strings =
      new Lazy<>(() -> new StringTable(section(DebugSection.STR)));
  private final Lazy<StringTable> lineStrings =
      new Lazy<>(() -> new StringTable(section(DebugSection.LINE_STR)));
  private final Map<DebugSection, Allowance> allowances = new EnumMap<>(DebugSection.class);
  private long @Nullable [] unitOffsets;

  InfoSection(Context context, ElfFile file, Bytes bytes, @Nullable Unit skeleton) {
    this.context = context;
    this.file = file;
    this.bytes = bytes;
    this.skeleton = skeleton;
  }

  /** Narrows a section to one unit's share of a package file. */
  @SuppressWarnings("EnumOrdinal") // a map is too slow for a look-up with every name
  void narrow(DebugSection section, long offset, long size) {
    sections.set(section.ordinal(), section(section).slice(offset, size));
  }

  @SuppressWarnings("EnumOrdinal") // as above
  Bytes section(DebugSection section) {
    Bytes content = sections.get(section.ordinal());
    if (content == null) {
      content = context.content(file, section.sectionName(skeleton != null));
      sections.set(section.ordinal(), content);
    }
    return content;
  }

  StringTable strings() {
    return strings.get();
  }

  StringTable lineStrings() {
    return lineStrings.get();
  }

  /** Counts the bytes of a section that were read for an index, and fails if they are too many. */
  void charge(DebugSection source, long offset, long length) {
    Bytes content = section(source);
    if (!allowance(source, content.size()).spend(length)) {
      throw content.malformed(offset, "DWARF tables overlap many times over");
    }
  }

  private synchronized Allowance allowance(DebugSection source, long size) {
    return allowances.computeIfAbsent(source, _ -> new Allowance(size, MOST_OVERLAP));
  }

  /** Type units, and those that dwz makes, share the lines of a compilation unit. */
  synchronized Lazy<LineTable> lineTable(Unit unit, String directory) {
    String key =
        String.join(" ", Long.toString(unit.root().number(Attribute.STMT_LIST, -1)), directory);
    return lineTables.computeIfAbsent(key, _ -> new Lazy<>(() -> LineTable.of(unit)));
  }

  /** After dwz or link-time optimization, many units share one table. */
  synchronized Abbreviations abbreviations(long offset, Encoding encoding) {
    char[] sizes = {
      (char) encoding.version(), (char) encoding.addressSize(), (char) encoding.offsetSize()
    };
    String kind = new String(sizes);
    String key = kind.concat(Long.toString(offset));
    Abbreviations table = abbreviations.get(key);
    if (table == null) {
      Bytes all = section(DebugSection.ABBREV);
      AbbreviationPool pool =
          pools.computeIfAbsent(kind, _ -> new AbbreviationPool(encoding, all.size()));
      table = new Abbreviations(all, offset, pool);
      abbreviations.put(key, table);
    }
    return table;
  }

  /** The unit whose header is at {@code offset}. */
  Unit unit(long offset) {
    Unit unit = units.get(offset);
    if (unit != null) {
      return unit;
    }
    unit = new Unit(this, UnitHeader.read(bytes, offset));
    Unit earlier = units.putIfAbsent(offset, unit);
    return earlier == null ? unit : earlier;
  }

  /** The entry at an offset in the section, whichever unit it is in. */
  Die die(long offset) {
    long[] offsets = unitOffsets();
    int index = RangeIndex.floor(offsets, 0, offsets.length, offset);
    if (index < 0) {
      throw bytes.malformed(0, "a reference leads to no unit");
    }
    return unit(offsets[index]).die(offset);
  }

  /** Where each unit starts, as far as the chain of lengths is whole. */
  synchronized long[] unitOffsets() {
    if (unitOffsets == null) {
      LongArrayList offsets = new LongArrayList();
      try {
        for (Cursor in = bytes.cursor(0); in.hasRemaining(); ) {
          long start = in.position();
          long end = Encoding.readEnd(in, Encoding.readOffsetSize(in));
          if (end > in.position()) {
            offsets.add(start);
          }
          in.seek(end);
        }
      } catch (FootfallException e) {
        context.damaged(e);
      }
      unitOffsets = offsets.toArray();
    }
    return unitOffsets;
  }
}
