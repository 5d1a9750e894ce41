package dev.footfall.internal.capture.process;

import dev.footfall.internal.linux.KernelFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.OptionalLong;

/**
 * What a command inherits. The launcher script and the JVM each change some of it, so the script
 * notes how things stood in two variables.
 *
 * @param environment {@code NAME=VALUE} entries, which need not be text
 * @param sharesDescriptors whether the command gets the descriptors above standard error
 */
public record Caller(
    List<byte[]> environment, OptionalLong openFileLimit, boolean sharesDescriptors) {
  /** The script's own {@code /proc/PID/environ}, in Base64. */
  private static final String ENVIRONMENT = "FOOTFALL_CALLER_ENVIRONMENT";

  private static final String OPEN_FILES = "FOOTFALL_CALLER_OPEN_FILES";

  /** Whoever started the footfall command. */
  public static Caller ofCommandLine() {
    String saved = System.getenv(ENVIRONMENT);
    if (saved == null) {
      return new Caller(ownWords("environ"), OptionalLong.empty(), true);
    }
    String limit = System.getenv(OPEN_FILES);
    boolean isNumber = limit != null && !limit.isEmpty() && Character.isDigit(limit.charAt(0));
    return new Caller(
        words(Base64.getMimeDecoder().decode(saved)),
        isNumber ? OptionalLong.of(Long.parseLong(limit)) : OptionalLong.empty(),
        true);
  }

  /** A program that uses the library, and whose open files are its own affair. */
  public static Caller ofLibrary() {
    return new Caller(ownWords("environ"), OptionalLong.empty(), false);
  }

  /** Whether a descriptor that is open on this file came from the caller, not from the JVM. */
  boolean passesOn(Path file) {
    if (!sharesDescriptors || file.startsWith(System.getProperty("java.home"))) {
      return false;
    }
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (file.toString().equals(canonical(entry))) {
        return false;
      }
    }
    return true;
  }

  /** The NUL-terminated words of one of this process's files under {@code /proc}. */
  static List<byte[]> ownWords(String file) {
    byte[] content = KernelFiles.bytes("/proc/self/" + file);
    return content == null ? List.of() : words(content);
  }

  private static List<byte[]> words(byte[] content) {
    List<byte[]> words = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < content.length; i++) {
      if (content[i] == 0) {
        words.add(Arrays.copyOfRange(content, start, i));
        start = i + 1;
      }
    }
    return words;
  }

  private static String canonical(String path) {
    try {
      return new File(path).getCanonicalPath();
    } catch (IOException e) {
      return path;
    }
  }
}
