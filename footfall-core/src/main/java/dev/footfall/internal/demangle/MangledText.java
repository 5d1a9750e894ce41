package dev.footfall.internal.demangle;

/** A position in a mangled name. */
final class MangledText {
  /** What {@link #peek} gives past the last character. */
  static final char END = 0;

  private final String text;
  private int position;

  MangledText(String text) {
    this.text = text;
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isLower(char c) {
    return c >= 'a' && c <= 'z';
  }

  static boolean isUpper(char c) {
    return c >= 'A' && c <= 'Z';
  }

  static boolean isHex(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'f');
  }

  int position() {
    return position;
  }

  void seek(int target) {
    position = target;
  }

  boolean atEnd() {
    return position == text.length();
  }

  char peek() {
    return peek(0);
  }

  char peek(int ahead) {
    return position + ahead < text.length() ? text.charAt(position + ahead) : END;
  }

  /** Whether {@code first} is next, and then any one of {@code seconds}. */
  boolean sees(char first, String seconds) {
    return peek() == first && seconds.indexOf(peek(1)) >= 0;
  }

  char next() {
    Undecodable.unless(!atEnd());
    return text.charAt(position++);
  }

  boolean accept(char expected) {
    boolean found = peek() == expected;
    position += found ? 1 : 0;
    return found;
  }

  boolean accept(String expected) {
    boolean found = text.startsWith(expected, position);
    position += found ? expected.length() : 0;
    return found;
  }

  void expect(char expected) {
    Undecodable.unless(accept(expected));
  }

  String take(int length) {
    Undecodable.unless(length <= text.length() - position);
    position += length;
    return since(position - length);
  }

  String since(int start) {
    return text.substring(start, position);
  }

  String rest() {
    return take(text.length() - position);
  }

  /** Any decimal digits, as text. */
  String digits() {
    int start = position;
    while (isDigit(peek())) {
      position++;
    }
    return since(start);
  }

  /** Any lower-case hexadecimal digits, as text. */
  String hexDigits() {
    int start = position;
    while (isHex(peek())) {
      position++;
    }
    return since(start);
  }

  /** A decimal number of any size, in which a leading {@code n} is the minus sign. */
  String signedDigits() {
    boolean negative = accept('n');
    String digits = digits();
    Undecodable.unless(!digits.isEmpty());
    return negative ? "-".concat(digits) : digits;
  }

  /** A decimal length or index. None can exceed the length of the name. */
  int count() {
    Undecodable.unless(isDigit(peek()));
    long value = 0;
    while (isDigit(peek())) {
      value = value * 10 + (next() - '0');
      Undecodable.unless(value <= text.length());
    }
    return (int) value;
  }

  /** An identifier that follows its length. */
  String identifier() {
    int length = count();
    Undecodable.unless(length > 0);
    return take(length);
  }
}
