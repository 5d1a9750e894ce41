package dev.footfall.internal.probe.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;

/**
 * What may be written into {@code uprobe_events}, where a line is a command and spaces part words.
 */
public final class KernelText {
  /** The kernel takes 63 characters. The rest is room for a suffix. */
  static final int MAX_NAME_LENGTH = 48;

  private static final int MAX_KERNEL_NAME_LENGTH = 63;
  private static final int MAX_PATH_SIZE = 1024;

  /** The kernel counts this byte as a space, also within a UTF-8 sequence. */
  private static final byte NO_BREAK_SPACE = (byte) 0xa0;

  private KernelText() {}

  public static boolean isName(String text) {
    return text.length() <= MAX_KERNEL_NAME_LENGTH && text.matches("[A-Za-z_][A-Za-z0-9_]*");
  }

  /** Whether the kernel reads a path as one word, with no comment in it. */
  public static boolean isWord(String path) {
    byte[] bytes = path.getBytes(UTF_8);
    for (byte each : bytes) {
      if ((each >= 0 && each <= ' ')
          || each == '#'
          || each == Byte.MAX_VALUE
          || each == NO_BREAK_SPACE) {
        return false;
      }
    }
    return bytes.length > 0 && bytes.length <= MAX_PATH_SIZE;
  }

  /** The nearest thing to some text that the kernel takes as a name. */
  static String nameLike(String text) {
    String name = text.replaceAll("[^A-Za-z0-9_]+", " ").strip().replace(' ', '_');
    name = name.isEmpty() ? "probe" : Character.isDigit(name.charAt(0)) ? "at_" + name : name;
    return name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH));
  }

  /** Takes a name, or else the first that is free with a number added. */
  static String claim(String name, Set<String> taken) {
    String free = name;
    for (int number = 2; !taken.add(free); number++) {
      free = name + "_" + number;
    }
    return free;
  }
}
