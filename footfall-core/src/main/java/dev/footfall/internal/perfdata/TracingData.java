package dev.footfall.internal.perfdata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@link Features#TRACING_DATA}: copies of the tracefs files that describe a recording's events.
 */
public final class TracingData {
  private static final String MAGIC = "\027\010Dtracing";
  private static final String VERSION = "0.6";
  private static final int LITTLE_ENDIAN = 0;
  private static final int LARGEST_FILE = 1 << 20;

  private TracingData() {}

  /**
   * For the {@code formats} of one group, with tracefs's {@code header_page} and {@code
   * header_event}.
   */
  public static byte[] encode(
      int pageSize, String headerPage, String headerEvent, String group, List<String> formats) {
    return encode(pageSize, headerPage, headerEvent, Map.of(group, formats));
  }

  /** The same for the formats of several groups, by group. */
  public static byte[] encode(
      int pageSize, String headerPage, String headerEvent, Map<String, List<String>> groups) {
    ByteSink out =
        new ByteSink().cString(MAGIC + VERSION).u8(LITTLE_ENDIAN).u8(Long.BYTES).u32(pageSize);
    file(out.cString("header_page"), headerPage);
    file(out.cString("header_event"), headerEvent);
    out.u32(0); // ftrace's own events
    out.u32(groups.size());
    groups.forEach((group, formats) -> {
      out.cString(group).u32(formats.size());
      formats.forEach(format -> file(out, format));
    });
    return out.u32(0).u32(0).u64(0).toArray(); // kernel symbols, printk formats, command names
  }

  public static List<TracepointFormat> formats(Bytes section) {
    List<TracepointFormat> formats = new ArrayList<>();
    forEachFormat(section, (_, text) -> formats.add(TracepointFormat.parse(text)));
    return formats;
  }

  /** Each tracepoint's {@code group:name}, by its id. */
  static Map<Long, String> names(Bytes section) {
    Map<Long, String> names = new HashMap<>();
    Pattern start = Pattern.compile("name: (\\S+)\nID: (\\d{1,9})\n");
    forEachFormat(
        section,
        (group, text) -> {
          Matcher format = start.matcher(text);
          if (format.lookingAt()) {
            names.put(Long.valueOf(format.group(2)), group + ":" + format.group(1));
          }
        });
    return names;
  }

  /** {@code action} gets each format's group and text. */
  private static void forEachFormat(Bytes section, BiConsumer<String, String> action) {
    Cursor in = section.cursor(0);
    if (!in.cString().startsWith(MAGIC)) {
      throw in.malformed("the description of the tracepoints has no magic number");
    }
    in.skip(2L + Integer.BYTES); // byte order, size of a long, page size
    for (int header = 0; header < 2; header++) {
      in.skipCString();
      in.skip(in.u64());
    }
    readFormats(in, "ftrace", action);
    for (int groups = in.count(in.u32(), Integer.BYTES); groups > 0; groups--) {
      readFormats(in, in.cString(), action);
    }
  }

  private static void readFormats(Cursor in, String group, BiConsumer<String, String> action) {
    for (int left = in.count(in.u32(), Long.BYTES); left > 0; left--) {
      Bytes text = in.slice(in.u64());
      action.accept(group, text.string(0, Math.min(text.size(), LARGEST_FILE)));
    }
  }

  private static void file(ByteSink out, String text) {
    byte[] content = text.getBytes(UTF_8);
    out.u64(content.length).bytes(content);
  }
}
