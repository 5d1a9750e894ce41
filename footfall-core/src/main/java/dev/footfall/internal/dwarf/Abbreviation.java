package dev.footfall.internal.dwarf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Cursor;

/** The shape that several entries share: a tag, and a list of attributes with their forms. */
final class Abbreviation {
  /** Values may take no bytes, so the entries would not bound the cost of reading them. */
  private static final int MAX_ATTRIBUTES = 256;

  final int tag;
  final boolean hasChildren;
  final int[] attributes;
  final int[] forms;

  /** The values of the attributes whose form is {@link Form#IMPLICIT_CONST}; 0 for the others. */
  final long[] constants;

  final int siblingIndex;
  final boolean hasCode;

  /** Whether {@link DieWalker#nextInOutline} stops at it. */
  final boolean isInOutline;

  /** The size of all values if that is fixed and it is not in the outline, else -1. */
  final int sizeToPassOver;

  private final int originIndex;

  /** The size of each value, or {@link Form#VARIABLE_SIZE}. */
  private final int[] sizes;

  /** The size of all values, or {@link Form#VARIABLE_SIZE}. */
  private final long totalSize;

  private final Encoding encoding;

  Abbreviation(Cursor in, Encoding encoding) {
    this.encoding = encoding;
    tag = (int) in.uleb128();
    hasChildren = in.u8() != 0;
    IntArrayList attributeList = new IntArrayList();
    IntArrayList formList = new IntArrayList();
    LongArrayList constantList = new LongArrayList();
    while (true) {
      int attribute = (int) in.uleb128();
      int form = (int) in.uleb128();
      if (attribute == 0 && form == 0) {
        break;
      }
      attributeList.add(attribute);
      formList.add(form);
      constantList.add(form == Form.IMPLICIT_CONST ? in.sleb128() : 0);
    }
    attributes = attributeList.toArray();
    forms = formList.toArray();
    constants = constantList.toArray();
    sizes = new int[forms.length];
    long total = 0;
    boolean fixed = true;
    for (int i = 0; i < forms.length; i++) {
      sizes[i] = Form.size(forms[i], encoding);
      fixed &= sizes[i] != Form.VARIABLE_SIZE;
      total += sizes[i];
    }
    totalSize = fixed ? total : Form.VARIABLE_SIZE;
    int sibling = indexOf(Attribute.SIBLING);
    siblingIndex = sibling >= 0 && Form.isUnitReference(forms[sibling]) ? sibling : -1;
    int origin = indexOf(Attribute.ABSTRACT_ORIGIN);
    boolean isNamed = indexOf(Attribute.NAME) >= 0 || indexOf(Attribute.LINKAGE_NAME) >= 0;
    originIndex = origin >= 0 && Form.isUnitReference(forms[origin]) && !isNamed ? origin : -1;
    hasCode = indexOf(Attribute.LOW_PC) >= 0 || indexOf(Attribute.RANGES) >= 0;
    boolean onlyDeclares =
        !hasCode && indexOf(Attribute.DECLARATION) >= 0 && indexOf(Attribute.LINKAGE_NAME) >= 0;
    isInOutline =
        Tag.isScope(tag)
            || tag == Tag.INLINED_SUBROUTINE
            || (tag == Tag.SUBPROGRAM && !onlyDeclares);
    sizeToPassOver = isInOutline ? -1 : (int) totalSize;
  }

  /** Moves past what the constructor would read. */
  static void skipDefinition(Cursor in) {
    in.uleb128();
    in.u8();
    for (int count = 0; count <= MAX_ATTRIBUTES; count++) {
      int attribute = (int) in.uleb128();
      int form = (int) in.uleb128();
      if (form == Form.IMPLICIT_CONST) {
        in.sleb128();
      } else if (attribute == 0 && form == 0) {
        return;
      }
    }
    throw in.malformed("an abbreviation has more than " + MAX_ATTRIBUTES + " attributes");
  }

  int indexOf(int attribute) {
    for (int i = 0; i < attributes.length; i++) {
      if (attributes[i] == attribute) {
        return i;
      }
    }
    return -1;
  }

  /** Moves past an entry's values. */
  void skipAll(Cursor in) {
    if (totalSize == Form.VARIABLE_SIZE) {
      skip(in, forms.length);
    } else {
      in.seek(in.position() + totalSize);
    }
  }

  /** The value at {@link #siblingIndex} of an entry whose values lie in {@code [start, end)}. */
  long sibling(Cursor in, long start, long end) {
    // GCC always writes it so.
    if (siblingIndex == forms.length - 1 && forms[siblingIndex] == Form.REF4) {
      in.seek(end - Integer.BYTES);
      return in.u32();
    }
    in.seek(start);
    skip(in, siblingIndex);
    return Form.read(in, forms[siblingIndex], encoding);
  }

  /** The origin of an entry whose values start here, if it has no name of its own; else -1. */
  long localOrigin(Cursor in, long start) {
    if (originIndex < 0) {
      return -1;
    }
    in.seek(start);
    skip(in, originIndex);
    return Form.read(in, forms[originIndex], encoding);
  }

  /** Moves past the first {@code count} values. Those of a fixed size are not even read. */
  private void skip(Cursor in, int count) {
    long position = in.position();
    for (int i = 0; i < count; i++) {
      if (sizes[i] == Form.VARIABLE_SIZE) {
        in.seek(position);
        Form.readVariable(in, forms[i], encoding);
        position = in.position();
      } else {
        position += sizes[i];
      }
    }
    in.seek(position);
  }
}
