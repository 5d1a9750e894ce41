package dev.footfall.internal.perfdata.script;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One frame as {@code perf script} prints it: {@code address symbol+0xoffset (file)}. A parser has
 * one object for each distinct text, so frames can be compared by identity.
 */
public final class ScriptFrame {
  private static final String INLINED = "inlined";
  private static final String UNKNOWN = "[unknown]";

  /** Only texts that are read with their names need these. */
  private static final class Patterns {
    static final Pattern POSITION = Pattern.compile("(\\S.*):(\\d{1,9})( \\(.{0,99}\\))?");
    static final Pattern OFFSET = Pattern.compile("\\+0x[0-9a-f]{1,16}$");

    /** The start of branches by name, a physical address or a page size. */
    static final Pattern LATER_FIELDS =
        Pattern.compile(
            " \\S{1,999}?/[PM-]N?/[X-]/[A-]/"
                + "|  {1,15}[0-9a-f]{1,15}(?: |$)"
                + "| (?:N/A|\\d{1,4}[KMG])(?: N/A| \\d{1,4}[KMG])?$");
  }

  private final long address;

  /** What follows the address, with the space in front of it. */
  private final String rest;

  private final @Nullable String file;
  private final int symbolEnd;
  private final @Nullable String position;
  private final boolean inlined;
  private @Nullable Map<String, ScriptFrame> byPosition;

  private ScriptFrame(long address, String rest, @Nullable String position) {
    this.address = address;
    this.rest = rest;
    this.position = position;
    int open = fileStart(rest);
    file = open < 0 ? null : rest.substring(open + " (".length(), closing(rest, open));
    inlined = INLINED.equals(file) || (position != null && position.endsWith("(" + INLINED + ")"));
    symbolEnd = open < 0 ? rest.length() : open;
  }

  /** The text starts with a hexadecimal word. */
  static ScriptFrame parse(String text) {
    int start = text.startsWith("0x") ? 2 : 0;
    int end = start;
    while (end < text.length() && end - start < 16 && Character.digit(text.charAt(end), 16) >= 0) {
      end++;
    }
    long address = end == start ? 0 : Long.parseUnsignedLong(text, start, end, 16);
    return new ScriptFrame(address, text.substring(end).stripTrailing(), null);
  }

  /** With the line that {@code -F +srcline} prints below a frame. */
  ScriptFrame at(String sourceLine) {
    if (byPosition == null) {
      byPosition = new HashMap<>();
    }
    return byPosition.computeIfAbsent(sourceLine, _ -> new ScriptFrame(address, rest, sourceLine));
  }

  /** In a call chain, most versions of perf print a file offset for user code. */
  public long address() {
    return address;
  }

  /** Null if the text has none, or perf knew none. */
  public @Nullable String symbol() {
    String name = rest.substring(0, symbolEnd);
    Matcher later = Patterns.LATER_FIELDS.matcher(name);
    name = file == null && later.find() ? name.substring(0, later.start()) : name;
    name = Patterns.OFFSET.matcher(name.strip()).replaceFirst("");
    return name.isEmpty() || name.equals(UNKNOWN) ? null : name;
  }

  /** Null if the text does not name it. */
  public @Nullable String file() {
    return INLINED.equals(file) ? null : file;
  }

  public boolean inlined() {
    return inlined;
  }

  public @Nullable String sourceFile() {
    Matcher source = source();
    return source == null ? null : source.group(1);
  }

  /** 0 if unknown. */
  public int line() {
    Matcher source = source();
    return source == null ? 0 : Integer.parseInt(source.group(2));
  }

  private @Nullable Matcher source() {
    Matcher source = position == null ? null : Patterns.POSITION.matcher(position);
    return source != null && source.matches() && !source.group(1).equals("??") ? source : null;
  }

  /**
   * Where the {@code " (file)"} starts, or -1. Both a symbol and a path may hold parentheses, and
   * other fields may follow a path.
   */
  private static int fileStart(String frame) {
    int path = frame.indexOf(" (/");
    int first = path >= 0 ? path : frame.indexOf(" ([");
    int close = first < 0 ? -1 : closing(frame, first);
    if (close > 0 && (!frame.endsWith(")") || close == frame.length() - 1)) {
      return first;
    }
    int depth = 0;
    for (int i = frame.length() - 1; frame.endsWith(")") && i > 0; i--) {
      depth += frame.charAt(i) == ')' ? 1 : frame.charAt(i) == '(' ? -1 : 0;
      if (depth == 0) {
        return frame.charAt(i - 1) == ' ' ? i - 1 : -1;
      }
    }
    return -1;
  }

  /** The parenthesis that closes the first one from {@code start} on, or -1. */
  private static int closing(String frame, int start) {
    int depth = 0;
    for (int i = start + 1; i < frame.length(); i++) {
      depth += frame.charAt(i) == '(' ? 1 : frame.charAt(i) == ')' ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    return -1;
  }
}
