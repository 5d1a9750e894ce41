package dev.footfall.internal.probe.fetch;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.DieWalker;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.Tag;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.probe.fetch.ValueType.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads DWARF's types. */
final class Types {
  /** A member, also one of a base class or of a nameless member, and its offset in the whole. */
  record Member(String name, Die die, long offset) {}

  /** Real types nest less deeply; a longer chain is a loop. */
  private static final int MAX_DEPTH = 32;

  // The DW_ATE codes.
  private static final int FLOAT = 4;
  private static final int SIGNED = 5;
  private static final int SIGNED_CHAR = 6;

  private Types() {}

  /**
   * The type of a variable, member, pointer's target or result, without typedefs and qualifiers.
   */
  static @Nullable Die of(Die typed) {
    Die type = typed.holderOf(Attribute.TYPE).reference(Attribute.TYPE);
    for (int depth = 0; type != null && depth < MAX_DEPTH; depth++) {
      switch (type.tag()) {
        case Tag.TYPEDEF, Tag.CONST_TYPE, Tag.VOLATILE_TYPE, Tag.RESTRICT_TYPE, Tag.ATOMIC_TYPE ->
            type = type.reference(Attribute.TYPE);
        default -> {
          return type;
        }
      }
    }
    return null;
  }

  static boolean isReference(Die type) {
    return type.tag() == Tag.REFERENCE_TYPE || type.tag() == Tag.RVALUE_REFERENCE_TYPE;
  }

  /** Whether a pointer or an array leads to plain {@code char}s, which are taken for a string. */
  static boolean isText(Die type) {
    Die element = type.tag() == Tag.POINTER_TYPE || type.tag() == Tag.ARRAY_TYPE ? of(type) : null;
    return element != null && "char".equals(element.name());
  }

  /** Null for what is no number or pointer. */
  static @Nullable ValueType scalar(Die type) {
    if (type.tag() == Tag.POINTER_TYPE || isReference(type)) {
      return ValueType.WORD;
    }
    long size = type.number(Attribute.BYTE_SIZE, 0);
    boolean isNumber = type.tag() == Tag.BASE_TYPE || type.tag() == Tag.ENUMERATION_TYPE;
    if (!isNumber || Long.bitCount(size) != 1 || Long.compareUnsigned(size, Long.BYTES) > 0) {
      return null;
    }
    Die underlying = type.has(Attribute.ENCODING) ? type : of(type);
    Kind kind =
        switch (underlying == null ? SIGNED : (int) underlying.number(Attribute.ENCODING, SIGNED)) {
          case FLOAT -> size >= Float.BYTES ? Kind.FLOAT : Kind.HEXADECIMAL;
          case SIGNED, SIGNED_CHAR -> Kind.SIGNED;
          default -> Kind.UNSIGNED;
        };
    return ValueType.of(kind, (int) size);
  }

  /** The size in bytes, or 0 if unknown. */
  static long size(Die type) {
    long count = 1;
    Die element = type;
    for (int depth = 0;
        element != null && element.tag() == Tag.ARRAY_TYPE && depth < MAX_DEPTH;
        depth++) {
      for (long length : lengths(element)) {
        count *= length;
      }
      element = of(element);
    }
    if (element == null) {
      return 0;
    }
    boolean isAddress = element.tag() == Tag.POINTER_TYPE || isReference(element);
    return count * element.number(Attribute.BYTE_SIZE, isAddress ? Long.BYTES : 0);
  }

  /** The length of each of an array's dimensions; 0 where it is unknown. */
  static List<Long> lengths(Die array) {
    List<Long> lengths = new ArrayList<>();
    for (Die range : array.children()) {
      if (range.tag() == Tag.SUBRANGE_TYPE) {
        lengths.add(range.number(Attribute.COUNT, range.number(Attribute.UPPER_BOUND, -1) + 1));
      }
    }
    return lengths;
  }

  /** A type that one unit only declares, from a unit that defines it. */
  static Die complete(Die type, @Nullable Dwarf dwarf) {
    String name = type.name();
    if (!type.has(Attribute.DECLARATION) || name == null || dwarf == null) {
      return type;
    }
    for (Unit unit : dwarf.units()) {
      for (DieWalker walker = unit.walk(); walker.next(); ) {
        Die other = walker.tag() == type.tag() ? walker.die() : null;
        if (other != null && !other.has(Attribute.DECLARATION) && name.equals(other.name())) {
          return other;
        }
      }
    }
    return type;
  }

  /** A class's own members come before those that they hide. */
  static List<Member> members(Die type) {
    List<Member> members = new ArrayList<>();
    addMembers(type, 0, new HashSet<>(), members);
    return members;
  }

  private static void addMembers(Die type, long start, Set<Long> seen, List<Member> members) {
    if (seen.size() == MAX_DEPTH * MAX_DEPTH || !seen.add(type.offset())) {
      return;
    }
    List<Member> nested = new ArrayList<>();
    for (Die child : type.children()) {
      boolean isPart = child.tag() == Tag.MEMBER || child.tag() == Tag.INHERITANCE;
      long offset = isPart && !child.has(Attribute.DECLARATION) ? offsetOf(child) : -1;
      String name = offset < 0 ? null : child.name();
      Die inner = offset < 0 || name != null ? null : of(child);
      if (name != null) {
        members.add(new Member(name, child, start + offset));
      } else if (inner != null) {
        addMembers(inner, start + offset, seen, nested);
      }
    }
    members.addAll(nested);
  }

  /** -1 for a virtual base, whose offset is looked up at run time. */
  private static long offsetOf(Die member) {
    Bytes expression = member.block(Attribute.DATA_MEMBER_LOCATION);
    if (expression == null) {
      return member.number(Attribute.DATA_MEMBER_LOCATION, 0);
    }
    Cursor in = expression.cursor(1);
    long offset = in.uleb128();
    return in.hasRemaining() ? -1 : offset;
  }
}
