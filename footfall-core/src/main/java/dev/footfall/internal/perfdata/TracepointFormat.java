package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The layout of a tracepoint's raw data, from its {@code format} file.
 *
 * @param id what an event's {@code config} is; -1 if the text has none
 */
public record TracepointFormat(long id, Map<String, Slot> slots) {
  private static final Pattern ID = Pattern.compile("^ID: (\\d{1,9})$", Pattern.MULTILINE);
  private static final Pattern FIELD =
      Pattern.compile(
          "field:[^;]{0,200} (\\w+)(?:\\[\\d*\\])?;\\s+offset:(\\d{1,5});\\s+size:(\\d{1,5});");

  /** Where one field lies. */
  public record Slot(int offset, int size) {
    /** Not sign-extended. */
    public long number(Bytes raw) {
      return raw.cursor(offset).unsigned(size);
    }

    /** A field that gives the offset and length of a string. The length is 0 after a page fault. */
    public Bytes string(Bytes raw) {
      long place = number(raw);
      return raw.slice(place & 0xffff, place >>> Short.SIZE);
    }
  }

  public static TracepointFormat parse(String text) {
    Map<String, Slot> slots = new HashMap<>();
    for (Matcher field = FIELD.matcher(text); field.find(); ) {
      slots.put(
          field.group(1),
          new Slot(Integer.parseInt(field.group(2)), Integer.parseInt(field.group(3))));
    }
    Matcher id = ID.matcher(text);
    return new TracepointFormat(id.find() ? Long.parseLong(id.group(1)) : -1, slots);
  }
}
