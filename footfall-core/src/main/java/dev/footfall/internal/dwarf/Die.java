package dev.footfall.internal.dwarf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A debugging information entry, with attributes named by {@link Attribute}'s codes. Immutable. A
 * method that follows a damaged value throws {@link MalformedException}.
 */
public final class Die {
  /** Real chains of origins are three long; a longer one is a loop. */
  private static final int MAXIMUM_ORIGINS = 16;

  private final Unit unit;
  private final long offset;
  private final long end;
  private final Abbreviation shape;
  private final int[] forms;
  private final long[] values;

  /** Reads the values that {@code in} stands at. */
  Die(Unit unit, long offset, Abbreviation shape, Cursor in) {
    this.unit = unit;
    this.offset = offset;
    this.shape = shape;
    int[] actual = shape.forms;
    values = new long[actual.length];
    for (int i = 0; i < actual.length; i++) {
      if (actual[i] == Form.INDIRECT) {
        actual = actual.clone();
        actual[i] = Form.readIndirect(in);
      }
      values[i] =
          actual[i] == Form.IMPLICIT_CONST
              ? shape.constants[i]
              : Form.read(in, actual[i], unit.encoding);
    }
    forms = actual;
    end = in.position();
  }

  public Unit unit() {
    return unit;
  }

  /** Where the entry is in its {@code .debug_info} section. */
  public long offset() {
    return offset;
  }

  /** One of {@link Tag}'s codes. */
  public int tag() {
    return shape.tag;
  }

  public boolean has(int attribute) {
    return shape.indexOf(attribute) >= 0;
  }

  /** A constant, flag or section offset. */
  public long number(int attribute, long ifAbsent) {
    int index = shape.indexOf(attribute);
    return index < 0 ? ifAbsent : values[index];
  }

  public long address(int attribute, long ifAbsent) {
    int index = shape.indexOf(attribute);
    if (index < 0) {
      return ifAbsent;
    }
    return Form.isAddressIndex(forms[index]) ? unit.indexedAddress(values[index]) : values[index];
  }

  /** Whether the attribute is there and is an address, where it could also be a distance. */
  public boolean isAddress(int attribute) {
    int index = shape.indexOf(attribute);
    return index >= 0 && (forms[index] == Form.ADDR || Form.isAddressIndex(forms[index]));
  }

  public @Nullable String string(int attribute) {
    int index = shape.indexOf(attribute);
    return index < 0 ? null : unit.string(forms[index], values[index]);
  }

  /** A block or an expression; null if the attribute is absent or of another kind. */
  public @Nullable Bytes block(int attribute) {
    int index = shape.indexOf(attribute);
    return index < 0 || !Form.isBlock(forms[index])
        ? null
        : Form.block(unit.bytes.cursor(values[index]), forms[index]);
  }

  /** The entry referred to; null if there is none, or it is in a type unit or a missing file. */
  public @Nullable Die reference(int attribute) {
    int index = shape.indexOf(attribute);
    if (index < 0) {
      return null;
    }
    return switch (forms[index]) {
      case Form.REF_ADDR -> unit.section.die(values[index]);
      case Form.GNU_REF_ALT, Form.REF_SUP4, Form.REF_SUP8 -> {
        InfoSection shared = unit.context().supplement();
        yield shared == null ? null : shared.die(values[index]);
      }
      default ->
          Form.isUnitReference(forms[index])
              ? unit.die(unit.header.offset() + values[index])
              : null;
    };
  }

  /** The offset in this unit that an attribute refers to, or -1 if it is no such reference. */
  long localReference(int attribute) {
    int index = shape.indexOf(attribute);
    return index >= 0 && Form.isUnitReference(forms[index]) ? values[index] : -1;
  }

  /** The entry that this one is an instance or the definition of, or null. */
  public @Nullable Die origin() {
    return reference(
        has(Attribute.ABSTRACT_ORIGIN) ? Attribute.ABSTRACT_ORIGIN : Attribute.SPECIFICATION);
  }

  /** This entry, then each one that it inherits attributes from. */
  public List<Die> withOrigins() {
    List<Die> chain = new ArrayList<>();
    for (Die die = this; die != null && chain.size() < MAXIMUM_ORIGINS; die = die.origin()) {
      chain.add(die);
    }
    return chain;
  }

  /** The code that the entry covers, without any that the linker discarded. */
  public List<AddressRange> ranges() {
    return ranges(false);
  }

  /**
   * As {@link #ranges}, for an index that is built once. It fails if lists are shared too often.
   */
  List<AddressRange> rangesToKeep() {
    return ranges(true);
  }

  private List<AddressRange> ranges(boolean charged) {
    List<AddressRange> ranges = new ArrayList<>();
    if (has(Attribute.LOW_PC) && has(Attribute.HIGH_PC)) {
      long low = address(Attribute.LOW_PC, 0);
      long high = address(Attribute.HIGH_PC, 0) + (isAddress(Attribute.HIGH_PC) ? 0 : low);
      if (Long.compareUnsigned(low, high) < 0 && unit.context().isCode(low)) {
        ranges.add(new AddressRange(low, high));
      }
    } else if (has(Attribute.RANGES)) {
      int index = shape.indexOf(Attribute.RANGES);
      AddressList list = AddressList.ranges(this, forms[index], values[index]);
      if (charged) {
        list.startCharging();
      }
      while (list.next()) {
        ranges.add(list.range());
      }
    }
    return ranges;
  }

  /** The expression of a location attribute that holds at an address, or null if none does. */
  public @Nullable Bytes locationAt(int attribute, long address) {
    int index = shape.indexOf(attribute);
    if (index < 0 || Form.isBlock(forms[index])) {
      return block(attribute);
    }
    AddressList list = AddressList.locations(unit, forms[index], values[index]);
    while (list.next()) {
      if (list.range().contains(address)) {
        return list.expression();
      }
    }
    return list.defaultExpression();
  }

  /**
   * As {@link #locationAt}, for the first of the statements that share an address. What holds only
   * until the next of them has an empty range.
   */
  public @Nullable Bytes firstLocationAt(int attribute, long address) {
    int index = shape.indexOf(attribute);
    if (index >= 0 && !Form.isBlock(forms[index])) {
      AddressList list = AddressList.locations(unit, forms[index], values[index]);
      while (list.nextEvenIfEmpty()) {
        if (list.range().start() == address) {
          return list.expression();
        }
      }
    }
    return locationAt(attribute, address);
  }

  /** This entry or the nearest of its origins that has an attribute; this one if none does. */
  public Die holderOf(int attribute) {
    for (Die die : withOrigins()) {
      if (die.has(attribute)) {
        return die;
      }
    }
    return this;
  }

  /** The name in the source, which may be an origin's. */
  public @Nullable String name() {
    return holderOf(Attribute.NAME).string(Attribute.NAME);
  }

  /** Whether one of its {@link #ranges} holds an address. */
  public boolean covers(long address) {
    for (AddressRange range : ranges()) {
      if (range.contains(address)) {
        return true;
      }
    }
    return false;
  }

  /** Visits every entry below this one. */
  public DieWalker walk() {
    return new DieWalker(unit, end, shape.hasChildren);
  }

  public List<Die> children() {
    List<Die> children = new ArrayList<>();
    for (DieWalker walker = walk(); walker.next(); walker.skipChildren()) {
      children.add(walker.die());
    }
    return children;
  }
}
