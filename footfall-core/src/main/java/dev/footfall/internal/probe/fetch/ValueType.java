package dev.footfall.internal.probe.fetch;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a value is stored in a hit, and how it is shown.
 *
 * @param kernelSyntax such as {@code s32}, {@code string} or {@code b20@12/32}
 * @param bits how many of an integer's bits count
 * @param elements the length of an array, or 0
 */
public record ValueType(String kernelSyntax, Kind kind, int bits, int elements) {
  /** What the bits mean. */
  public enum Kind {
    SIGNED,
    UNSIGNED,
    HEXADECIMAL,
    FLOAT,
    STRING
  }

  public static final ValueType WORD = of(Kind.HEXADECIMAL, Long.BYTES);
  static final ValueType STRING = new ValueType("string", Kind.STRING, 0, 0);

  private static final int MAX_ELEMENTS = 64;
  private static final Pattern NUMBER =
      Pattern.compile("([suxf])(8|16|32|64)(?:\\[([1-9]\\d?)\\])?");
  private static final Pattern BIT_FIELD = Pattern.compile("b([1-9]\\d?)@(\\d\\d?)/(8|16|32|64)");

  /** A number of 1, 2, 4 or 8 bytes. The kernel has no floats, and keeps their bits. */
  public static ValueType of(Kind kind, int size) {
    char letter = kind == Kind.SIGNED ? 's' : kind == Kind.UNSIGNED ? 'u' : 'x';
    int bits = size * Byte.SIZE;
    return new ValueType(letter + Integer.toString(bits), kind, bits, 0);
  }

  static ValueType bitField(Kind kind, int bits, int shift, int containerBits) {
    return new ValueType("b" + bits + "@" + shift + "/" + containerBits, kind, bits, 0);
  }

  /** One of the kernel's types, or {@code f32} or {@code f64}. Null for anything else. */
  public static @Nullable ValueType parse(String text) {
    if (text.equals("string") || text.equals("ustring")) {
      return STRING;
    }
    Matcher field = BIT_FIELD.matcher(text);
    if (field.matches()) {
      int bits = Integer.parseInt(field.group(1));
      int shift = Integer.parseInt(field.group(2));
      int container = Integer.parseInt(field.group(3));
      return bits + shift <= container ? bitField(Kind.UNSIGNED, bits, shift, container) : null;
    }
    Matcher number = NUMBER.matcher(text);
    if (!number.matches()) {
      return null;
    }
    Kind kind = Kind.values()["suxf".indexOf(number.group(1))];
    int bits = Integer.parseInt(number.group(2));
    int elements = number.group(3) == null ? 0 : Integer.parseInt(number.group(3));
    if (elements > MAX_ELEMENTS || (kind == Kind.FLOAT && bits < Float.SIZE)) {
      return null;
    }
    String element = of(kind, bits / Byte.SIZE).kernelSyntax;
    return new ValueType(
        element + (elements == 0 ? "" : "[" + elements + "]"), kind, bits, elements);
  }

  /** Whether the kernel takes the value's place in memory, and not the value. */
  boolean isReadInPlace() {
    return kind == Kind.STRING || elements > 0;
  }
}
