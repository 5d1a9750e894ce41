package dev.footfall.internal.capture.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.SignalState;
import dev.footfall.internal.linux.Spawn;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/**
 * What a command inherits. The launcher script and the JVM each change some of it, so the script
 * notes how things stood in the variables {@code FOOTFALL_CALLER_*}.
 *
 * @param environment {@code NAME=VALUE} entries, which need not be text
 * @param outputToError whether the command writes to standard error in place of standard output
 */
public record Caller(
    List<byte[]> environment,
    Set<Integer> descriptors,
    boolean outputToError,
    SignalState signals,
    OptionalLong openFileLimit) {
  private static final List<Integer> STANDARD_DESCRIPTORS = List.of(0, 1, 2);

  /** The JDK opens these for its random numbers, and keeps them. */
  private static final Set<String> RANDOM_DEVICES = Set.of("/dev/random", "/dev/urandom");

  /**
   * Whoever started the footfall command. Without the launcher it is what the JVM still shows, so
   * ask before taking any signal over.
   */
  public static Caller ofCommandLine() {
    Caller caller = note("SIGNALS").isEmpty() ? ofThisJvm(Spawn.openDescriptors()) : ofLauncher();
    SignalState.keepExitStatuses();
    return caller;
  }

  /** A program that uses the library, and whose open files are its own affair. */
  public static Caller ofLibrary() {
    return ofThisJvm(STANDARD_DESCRIPTORS);
  }

  /** For when standard output carries the recording. */
  public Caller withOutputToError() {
    return new Caller(environment, descriptors, true, signals, openFileLimit);
  }

  private static Caller ofLauncher() {
    // Base64, or the path of a descriptor that holds it where one variable is too small.
    String saved = note("ENVIRONMENT");
    String encoded = saved.startsWith("<") ? KernelFiles.text(saved.substring(1)) : saved;
    byte[] environment =
        Base64.getMimeDecoder().decode(String.valueOf(encoded).getBytes(ISO_8859_1));
    Set<Integer> descriptors = new HashSet<>();
    for (String number : note("DESCRIPTORS").split(" ", -1)) {
      if (!number.isEmpty()) {
        descriptors.add(Integer.valueOf(number));
      }
    }
    String limit = note("OPEN_FILES");
    boolean isNumber = !limit.isEmpty() && Character.isDigit(limit.charAt(0));
    return new Caller(
        words(environment),
        descriptors,
        false,
        SignalState.parse(note("SIGNALS")),
        isNumber ? OptionalLong.of(Long.parseLong(limit)) : OptionalLong.empty());
  }

  private static String note(String name) {
    return System.getenv().getOrDefault("FOOTFALL_CALLER_" + name, "");
  }

  private static Caller ofThisJvm(List<Integer> candidates) {
    Set<Integer> descriptors = new HashSet<>();
    for (int descriptor : candidates) {
      if (isInherited(descriptor)) {
        descriptors.add(descriptor);
      }
    }
    return new Caller(
        ownWords("environ"), descriptors, false, SignalState.own(), OptionalLong.empty());
  }

  /** A standard descriptor that was closed has become one of the JVM's first files. */
  private static boolean isInherited(int descriptor) {
    Path file;
    try {
      file = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor));
    } catch (IOException closed) {
      return false;
    }
    if (file.startsWith(System.getProperty("java.home"))) {
      return false;
    }
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (file.toString().equals(withoutLinks(new File(entry)).getPath())) {
        return false;
      }
    }
    return STANDARD_DESCRIPTORS.contains(descriptor) || !RANDOM_DEVICES.contains(file.toString());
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

  static File withoutLinks(File file) {
    try {
      return file.getCanonicalFile();
    } catch (IOException e) {
      return file;
    }
  }
}
