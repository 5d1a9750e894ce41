package dev.footfall.internal.dwarf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import org.jspecify.annotations.Nullable;

/** Steps through a range list or a location list, leaving out empty and discarded ranges. */
final class AddressList {
  // The DW_LLE codes. Range lists have no DEFAULT_LOCATION, so their later codes are one less.
  private static final int END_OF_LIST = 0;
  private static final int BASE_ADDRESSX = 1;
  private static final int STARTX_ENDX = 2;
  private static final int STARTX_LENGTH = 3;
  private static final int OFFSET_PAIR = 4;
  private static final int DEFAULT_LOCATION = 5;
  private static final int BASE_ADDRESS = 6;
  private static final int START_END = 7;
  private static final int START_LENGTH = 8;
  private static final int GNU_VIEW_PAIR = 9;

  /** After a table's initial length: version, two sizes and the count of offsets. */
  private static final int TABLE_HEADER_SIZE = 8;

  /** A list is charged for in steps, so short ones cost nothing. */
  private static final int CHARGED_STEP = 256;

  private final Unit unit;
  private final InfoSection owner;
  private final DebugSection source;
  private final Cursor in;

  private final boolean locations;
  private final boolean modern;
  private long nextCharge = Long.MAX_VALUE;
  private long base;
  private boolean baseDiscarded;
  private long start;
  private long end;
  private Bytes expression = Bytes.EMPTY;
  private @Nullable Bytes defaultExpression;

  private AddressList(Unit unit, InfoSection owner, DebugSection source, long offset) {
    this.unit = unit;
    this.owner = owner;
    this.source = source;
    in = owner.section(source).cursor(offset);

    locations = source == DebugSection.LOC || source == DebugSection.LOCLISTS;
    modern = unit.encoding.version() >= 5;
    base = unit.inBinary().root().address(Attribute.LOW_PC, 0);
  }

  static AddressList ranges(Die die, int form, long value) {
    Unit unit = die.unit();
    if (unit.encoding.version() >= 5) {
      return locate(unit, DebugSection.RNGLISTS, Attribute.RNGLISTS_BASE, form, value);
    }
    Unit owner = unit.inBinary();
    long base =
        unit.section.skeleton == null ? 0 : owner.root().number(Attribute.GNU_RANGES_BASE, 0);
    return new AddressList(unit, owner.section, DebugSection.RANGES, base + value);
  }

  static AddressList locations(Unit unit, int form, long value) {
    DebugSection section = unit.encoding.version() >= 5 ? DebugSection.LOCLISTS : DebugSection.LOC;
    return locate(unit, section, Attribute.LOCLISTS_BASE, form, value);
  }

  private static AddressList locate(
      Unit unit, DebugSection section, int baseAttribute, int form, long value) {
    Bytes lists = unit.section.section(section);
    if (form != Form.RNGLISTX && form != Form.LOCLISTX) {
      return new AddressList(unit, unit.section, section, value);
    }
    int offsetSize = unit.encoding.offsetSize();
    long implied = (long) unit.encoding.initialLengthSize() + TABLE_HEADER_SIZE;
    long table = unit.root().number(baseAttribute, implied);
    long offset = table + lists.cursor(table + value * offsetSize).unsigned(offsetSize);
    return new AddressList(unit, unit.section, section, offset);
  }

  /** Counts what is read from here on against the section's allowance. */
  void startCharging() {
    nextCharge = in.position() + CHARGED_STEP;
  }

  boolean next() {
    while (nextEvenIfEmpty()) {
      if (start != end) {
        return true;
      }
    }
    return false;
  }

  boolean nextEvenIfEmpty() {
    boolean tagged = modern || (locations && unit.section.skeleton != null);
    do {
      if (in.position() > nextCharge) {
        owner.charge(source, in.position(), CHARGED_STEP);
        nextCharge += CHARGED_STEP;
      }
      start = 0;
      end = 0;
      if (!(tagged ? readTaggedEntry() : readPair())) {
        return false;
      }
    } while (Long.compareUnsigned(start, end) > 0 || end == 0 || !unit.context().isCode(start));
    return true;
  }

  AddressRange range() {
    return new AddressRange(start, end);
  }

  Bytes expression() {
    return expression;
  }

  /** What holds outside all ranges, once they have been read. */
  @Nullable Bytes defaultExpression() {
    return defaultExpression;
  }

  private boolean readPair() {
    long from = address();
    long to = address();
    if (from == unit.encoding.largestAddress()) {
      base = to;
      baseDiscarded = to != 0 && !unit.context().isCode(to); // 0: pairs are absolute
    } else if (from != 0 || to != 0) {
      setRelative(from, to);
      readExpression();
    }
    return from != 0 || to != 0;
  }

  private boolean readTaggedEntry() {
    int kind = in.u8();
    switch (locations || kind < DEFAULT_LOCATION ? kind : kind + 1) {
      case END_OF_LIST -> {
        return false;
      }
      case BASE_ADDRESSX -> setBase(indexedAddress());
      case BASE_ADDRESS -> setBase(address());
      case STARTX_ENDX -> set(indexedAddress(), indexedAddress());
      case START_END -> set(address(), address());
      case STARTX_LENGTH -> setSized(indexedAddress(), modern ? in.uleb128() : in.u32());
      case START_LENGTH -> setSized(address(), in.uleb128());
      case OFFSET_PAIR -> {
        setRelative(in.uleb128(), in.uleb128());
        readExpression();
      }
      case DEFAULT_LOCATION -> {
        readExpression();
        defaultExpression = expression;
      }
      case GNU_VIEW_PAIR -> {
        in.uleb128();
        in.uleb128();
      }
      default -> throw in.malformed("a list entry of kind " + kind + " is not known");
    }
    return true;
  }

  private void setBase(long address) {
    base = address;
    baseDiscarded = !unit.context().isCode(address);
  }

  private void setRelative(long from, long to) {
    if (!baseDiscarded) {
      start = base + from;
      end = base + to;
    }
  }

  private void setSized(long from, long length) {
    set(from, from + length);
  }

  private void set(long from, long to) {
    start = from;
    end = to;
    readExpression();
  }

  private void readExpression() {
    if (locations) {
      expression = in.slice(modern ? in.uleb128() : in.u16());
    }
  }

  private long address() {
    return in.unsigned(unit.addressSize());
  }

  private long indexedAddress() {
    return unit.indexedAddress(in.uleb128());
  }
}
