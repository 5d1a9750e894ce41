package dev.footfall.internal.dwarf;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.parallel.Lazy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One compilation unit: a tree of entries and a line table. Thread-safe. */
public final class Unit {
  final InfoSection section;
  final UnitHeader header;
  final Encoding encoding;
  final Abbreviations abbreviations;

  /** The section up to the unit's end, so that offsets are the section's. */
  final Bytes bytes;

  private final Die root;
  private final long stringOffsetsBase;
  private final long addressTableBase;
  private final Lazy<Unit> full = new Lazy<>(this::findSplitUnit);
  private final Lazy<LineTable> lines = new Lazy<>(this::findLines);
  private final Lazy<UnitFunctions> functions = new Lazy<>(() -> new UnitFunctions(this));

  Unit(InfoSection section, UnitHeader header) {
    this.section = section;
    this.header = header;
    encoding = header.encoding();
    bytes = section.bytes.slice(0, header.end());
    abbreviations = section.abbreviations(header.abbreviationOffset(), encoding);
    root = die(header.rootOffset());
    // A split unit has no base attribute. Its table starts after a length, a version and padding.
    long implied = encoding.version() >= 5 ? encoding.initialLengthSize() + 2L * Short.BYTES : 0;
    stringOffsetsBase = root.number(Attribute.STR_OFFSETS_BASE, implied);
    addressTableBase = root.number(Attribute.ADDR_BASE, root.number(Attribute.GNU_ADDR_BASE, 0));
  }

  public Die root() {
    return root;
  }

  public int addressSize() {
    return encoding.addressSize();
  }

  /** Visits every entry below the root. */
  public DieWalker walk() {
    return root.walk();
  }

  /** The functions at these addresses, and any others that cost nothing more to find. */
  public List<DwarfFunction> functionsAt(long[] addresses) {
    List<DwarfFunction> found = new ArrayList<>();
    functions().addThoseAt(addresses, found);
    return found;
  }

  /** Every named function that has code. */
  public List<DwarfFunction> definedFunctions() {
    List<DwarfFunction> defined = new ArrayList<>();
    functions().addAllTo(defined);
    return defined;
  }

  /** The unit's lines. If they are damaged, the part before the damage. */
  public LineTable lines() {
    return inBinary().lines.get();
  }

  /** An entry of the unit's address table, as {@code DW_OP_addrx} and the like refer to. */
  public long indexedAddress(long index) {
    Unit owner = inBinary();
    return owner
        .section
        .section(DebugSection.ADDR)
        .cursor(owner.addressTableBase + index * addressSize())
        .unsigned(addressSize());
  }

  /** The split unit if this is a skeleton and that is found, otherwise this unit. */
  Unit full() {
    return full.get();
  }

  /** The skeleton if this is a split unit, otherwise this unit. */
  Unit inBinary() {
    return section.skeleton == null ? this : section.skeleton;
  }

  UnitFunctions functions() {
    return functions.get();
  }

  Context context() {
    return section.context;
  }

  long splitId() {
    return root.number(Attribute.GNU_DWO_ID, header.splitId());
  }

  /** The entry at an offset in the section. */
  public Die die(long offset) {
    Cursor in = bytes.cursor(offset);
    return new Die(this, offset, abbreviations.get(in.uleb128()), in);
  }

  /** Null if the form is no string, or the string is in a file that is missing. */
  @Nullable String string(int form, long value) {
    return switch (form) {
      case Form.STRING -> bytes.cString(value);
      case Form.STRP -> section.strings().at(value);
      case Form.LINE_STRP -> section.lineStrings().at(value);
      case Form.STRP_SUP, Form.GNU_STRP_ALT -> {
        InfoSection shared = context().supplement();
        yield shared == null ? null : shared.strings().at(value);
      }
      case Form.STRX, Form.STRX1, Form.STRX2, Form.STRX3, Form.STRX4, Form.GNU_STR_INDEX -> {
        long entry = stringOffsetsBase + value * encoding.offsetSize();
        Cursor offsets = section.section(DebugSection.STR_OFFSETS).cursor(entry);
        yield string(Form.STRP, offsets.unsigned(encoding.offsetSize()));
      }
      default -> null;
    };
  }

  String compilationDirectory() {
    String directory = root.string(Attribute.COMP_DIR);
    return directory == null ? "" : directory;
  }

  private LineTable findLines() {
    String directory = "";
    try {
      directory = compilationDirectory();
    } catch (FootfallException e) {
      context().damaged(e);
    }
    return section.lineTable(this, directory).get();
  }

  private Unit findSplitUnit() {
    try {
      String name =
          root.string(root.has(Attribute.DWO_NAME) ? Attribute.DWO_NAME : Attribute.GNU_DWO_NAME);
      if (name == null || section.skeleton != null) {
        return this;
      }
      Unit split = context().splitUnit(this, FileTable.resolve(compilationDirectory(), name));
      return split == null ? this : split;
    } catch (FootfallException e) {
      context().damaged(e);
      return this;
    }
  }
}
