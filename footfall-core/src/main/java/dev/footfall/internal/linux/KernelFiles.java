package dev.footfall.internal.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the small files under {@code /proc} and {@code /sys}, which may vanish at any time. */
public final class KernelFiles {
  private KernelFiles() {}

  /** A file's first bytes; null if it cannot be read. */
  public static byte @Nullable [] head(String file, int limit) {
    // A sysctl must be read in one piece, which Files.readAllBytes does not do.
    try (InputStream in = new FileInputStream(file)) {
      byte[] content = new byte[limit];
      return Arrays.copyOf(content, in.readNBytes(content, 0, limit));
    } catch (IOException e) {
      return null;
    }
  }

  /** A whole file; null if it cannot be read. */
  public static byte @Nullable [] bytes(String file) {
    try (InputStream in = new FileInputStream(file)) {
      return in.readAllBytes();
    } catch (IOException e) {
      return null;
    }
  }

  /** Without the white space around it; null if it cannot be read. */
  public static @Nullable String text(String file) {
    byte[] content = bytes(file);
    return content == null ? null : new String(content, UTF_8).strip();
  }

  /** A numeric setting under {@code /proc/sys/kernel}. */
  public static long setting(String name, long ifAbsent) {
    String value = text("/proc/sys/kernel/" + name);
    return value == null ? ifAbsent : Long.parseLong(value);
  }

  /** What follows the colon in the first line that starts with {@code key}. */
  public static @Nullable String field(String file, String key) {
    return fieldIn(String.valueOf(text(file)), key);
  }

  /** As {@link #field}, in the text of a file. */
  public static @Nullable String fieldIn(String text, String key) {
    String content = "\n" + text + "\n";
    int line = content.indexOf("\n" + key);
    int colon = line < 0 ? -1 : content.indexOf(':', line);
    return colon < 0 ? null : content.substring(colon + 1, content.indexOf('\n', colon)).strip();
  }

  /** The numbers in a list such as {@code 0-3,8}. */
  public static List<Integer> ranges(String list) {
    List<Integer> numbers = new ArrayList<>();
    for (String range : list.split(",", -1)) {
      int dash = range.indexOf('-');
      int last = Integer.parseInt(range.substring(dash + 1));
      for (int i = dash < 0 ? last : Integer.parseInt(range, 0, dash, 10); i <= last; i++) {
        numbers.add(i);
      }
    }
    return numbers;
  }
}
