package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The layout of a tracepoint's raw data, from its {@code format} file.
 *
 * @param id what an event's {@code config} is; -1 if the text has none
 * @param printFormat a printk format and its arguments; empty if the text has none
 */
public record TracepointFormat(long id, Map<String, Slot> slots, String printFormat) {
  private static final Pattern ID = Pattern.compile("^ID: (\\d{1,9})$", Pattern.MULTILINE);
  private static final String PRINT_FORMAT = "print fmt: ";
  private static final Pattern FIELD =
      Pattern.compile(
          "field:(?<type>[^;]{0,200}) (?<name>\\w+)(?:\\[(?<length>\\d{1,5})?[^];]{0,99}\\])?;"
              + "\\s+offset:(?<offset>\\d{1,5});\\s+size:(?<size>\\d{1,5});(?<signed>\\s+signed:1)?");

  /**
   * Where one field lies, and what it is.
   *
   * @param length of an array, else 0
   */
  public record Slot(int offset, int size, String type, int length, boolean signed) {
    /** Not sign-extended. */
    public long number(Bytes raw) {
      return raw.cursor(offset).unsigned(size);
    }

    public Slot element(int index, int elementSize) {
      return new Slot(offset + index * elementSize, elementSize, type, 0, signed);
    }

    /** A field that gives the offset and length of a string. The length is 0 after a page fault. */
    public Bytes string(Bytes raw) {
      long place = number(raw);
      return raw.slice(place & 0xffff, place >>> Short.SIZE);
    }
  }

  public static TracepointFormat parse(String text) {
    Map<String, Slot> slots = new LinkedHashMap<>();
    for (Matcher field = FIELD.matcher(text); field.find(); ) {
      slots.put(field.group("name"), slotOf(field));
    }
    Matcher id = ID.matcher(text);
    int print = text.indexOf(PRINT_FORMAT);
    String printFormat = print < 0 ? "" : text.substring(print + PRINT_FORMAT.length());
    return new TracepointFormat(id.find() ? Long.parseLong(id.group(1)) : -1, slots, printFormat);
  }

  private static Slot slotOf(Matcher field) {
    String length = field.group("length");
    return new Slot(
        Integer.parseInt(field.group("offset")),
        Integer.parseInt(field.group("size")),
        field.group("type"),
        length == null ? 0 : Integer.parseInt(length),
        field.group("signed") != null);
  }
}
