package dev.footfall.internal.perfdata.tracepoint;

import dev.footfall.internal.diagnostics.Text;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One of printk's conversions, such as {@code %08lx}.
 *
 * @param precision -1 if there is none
 * @param bits how many of the value's count
 * @param kind its letter, and for {@code p} those that follow
 */
record Conversion(String flags, int width, int precision, int bits, String kind) {
  static final Pattern PATTERN =
      Pattern.compile(
          "%([-+ #0]{0,5})(\\d{0,3})(?:\\.(\\d{1,3}))?(hh|h|ll|l|L|z|Z|t|)(p[a-zA-Z]?|.)");

  static Conversion of(MatchResult match) {
    int bits =
        switch (match.group(4)) {
          case "hh" -> Byte.SIZE;
          case "h" -> Short.SIZE;
          case "" -> Integer.SIZE;
          default -> Long.SIZE;
        };
    return new Conversion(
        match.group(1),
        match.group(2).isEmpty() ? 0 : Integer.parseInt(match.group(2)),
        match.group(3) == null ? -1 : Integer.parseInt(match.group(3)),
        bits,
        match.group(5));
  }

  /** {@code kernel} gives {@code function+0xoffset} for an address, or null. */
  String format(Object value, LongFunction<@Nullable String> kernel) {
    if (value instanceof Long number) {
      return padded(number(number, kernel));
    }
    if (!kind.equals("s")) {
      throw new PrintArgument.Unsupported();
    }
    String text = value.toString();
    return padded(
        precision >= 0 && precision < text.length() ? text.substring(0, precision) : text);
  }

  private String number(long value, LongFunction<@Nullable String> kernel) {
    int unused = Long.SIZE - bits;
    long unsigned = value << unused >>> unused;
    long signed = value << unused >> unused;
    boolean prefixed = flags.contains("#") && unsigned != 0;
    return switch (kind) {
      case "d", "i" ->
          digits(
              signed < 0 ? "-" : flags.contains("+") ? "+" : "",
              Long.toUnsignedString(signed < 0 ? -signed : signed));
      case "u" -> digits("", Long.toUnsignedString(unsigned));
      case "o" -> digits(prefixed ? "0" : "", Long.toOctalString(unsigned));
      case "x" -> digits(prefixed ? "0x" : "", Long.toHexString(unsigned));
      case "X" -> digits(prefixed ? "0X" : "", Long.toHexString(unsigned).toUpperCase(Locale.ROOT));
      case "c" -> String.valueOf((char) (value & 0xff));
      case "p", "px", "pK" -> value == 0 ? "(nil)" : Text.hex(value);
      case "ps", "pf", "pS", "pF" -> function(value, kernel.apply(value));
      default -> throw new PrintArgument.Unsupported();
    };
  }

  private String function(long address, @Nullable String place) {
    if (place == null) {
      return Text.hex(address);
    }
    return Character.isUpperCase(kind.charAt(1))
        ? place
        : place.substring(0, place.lastIndexOf('+'));
  }

  private String digits(String prefix, String digits) {
    boolean zeroPadded = flags.contains("0") && !flags.contains("-") && precision < 0;
    int least = zeroPadded ? width - prefix.length() : precision;
    return prefix + "0".repeat(Math.max(0, least - digits.length())) + digits;
  }

  private String padded(String text) {
    String padding = " ".repeat(Math.max(0, width - text.length()));
    return flags.contains("-") ? text + padding : padding + text;
  }
}
