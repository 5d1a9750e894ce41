package dev.footfall.internal.capture.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Spawn;
import dev.footfall.internal.linux.Syscall;
import java.io.File;
import java.lang.foreign.Arena;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A command that is ready to start. Its words need not be text in the JVM's locale, so they are
 * kept as strings with one character for each byte.
 */
public final class Invocation {
  private static final String DEFAULT_PATH = "/bin:/usr/bin";
  private static final int MAY_EXECUTE = 1;
  private static final int LONGEST_FIRST_LINE = 256;

  private final Caller caller;
  private final List<String> words = new ArrayList<>();
  private final List<String> environment = new ArrayList<>();
  private final String program;

  /** Finds the program as a shell would, and fails if there is none. */
  public Invocation(List<String> command, Caller caller) {
    Host.architecture();
    this.caller = caller;
    for (byte[] entry : caller.environment()) {
      environment.add(new String(entry, ISO_8859_1));
    }
    List<byte[]> given = Caller.ownWords("cmdline");
    Charset locale = Charset.forName(System.getProperty("sun.jnu.encoding"), UTF_8);
    for (int i = 0; i < command.size(); i++) {
      // A command ends our own command line, where its bytes are as they were before decoding.
      int at = given.size() - command.size() + i;
      boolean same = at >= 0 && new String(given.get(at), locale).equals(command.get(i));
      words.add(new String(same ? given.get(at) : command.get(i).getBytes(UTF_8), ISO_8859_1));
    }
    program = find(words.getFirst());
  }

  /** The command's first word. */
  public String name() {
    return asText(words.getFirst());
  }

  /** The file that will run. */
  public File program() {
    return new File(asText(program));
  }

  public List<String> words() {
    return List.copyOf(words);
  }

  /** Whether the text is in any word or variable. */
  public boolean mentions(String text) {
    return String.join("\0", words).contains(text) || String.join("\0", environment).contains(text);
  }

  /** What follows {@code #!} in a script's first line; empty for any other program. */
  public String interpreterLine() {
    byte[] head = KernelFiles.head(program().getPath(), LONGEST_FIRST_LINE);
    String start = head == null ? "" : new String(head, ISO_8859_1);
    return start.startsWith("#!") ? start.substring(2).split("\n", 2)[0].strip() : "";
  }

  /**
   * The program, or the runtime that its first line names. A shell script that stands in for a
   * runtime, as pyenv's do, is its own interpreter.
   *
   * @param isRuntime tells the runtime by the name of its program
   */
  public Executable interpreter(Predicate<String> isRuntime) {
    List<String> line = interpreterWords(isRuntime);
    String found = line.isEmpty() ? null : search(line.getFirst());
    return new Executable(found == null ? program() : new File(asText(found)));
  }

  /** A script's first line from the runtime's name on, which may follow {@code env}. */
  private List<String> interpreterWords(Predicate<String> isRuntime) {
    List<String> line = List.of(interpreterLine().split("[ \t]+", -1));
    for (int i = 0; i < line.size(); i++) {
      if (isRuntime.test(Text.baseName(line.get(i)))) {
        return line.subList(i, line.size());
      }
      if (!Text.baseName(line.getFirst()).equals("env")) {
        break;
      }
    }
    return List.of();
  }

  /** Puts options before the command's own. */
  public void prependOptions(List<String> options) {
    words.addAll(1, options);
  }

  private @Nullable String variable(String name) {
    String prefix = name + "=";
    for (String entry : environment) {
      if (entry.startsWith(prefix)) {
        return entry.substring(prefix.length());
      }
    }
    return null;
  }

  Spawn.Start toStart() {
    return new Spawn.Start(
        program,
        List.copyOf(words),
        List.copyOf(environment),
        caller.descriptors(),
        caller.outputToError(),
        caller.signals(),
        caller.openFileLimit());
  }

  private String find(String word) {
    if (word.contains("/")) {
      long result = access(word);
      if (Syscall.failed(result)) {
        throw new FootfallException(name() + ": cannot run: " + Errno.describe((int) -result));
      }
      return word;
    }
    String found = search(word);
    if (found != null) {
      return found;
    }
    boolean isHere = access(word) == 0;
    throw new FootfallException(
        name() + ": command not found" + (isHere ? "; write ./" + name() + " for this one" : ""));
  }

  private @Nullable String search(String word) {
    if (word.contains("/")) {
      return word;
    }
    String path = variable("PATH");
    for (String directory : (path == null ? DEFAULT_PATH : path).split(":", -1)) {
      String candidate = (directory.isEmpty() ? "." : directory) + "/" + word;
      if (access(candidate) == 0 && access(candidate + "/") != 0) {
        return candidate;
      }
    }
    return null;
  }

  private static long access(String file) {
    try (Arena arena = Arena.ofConfined()) {
      long path = arena.allocateFrom(file, ISO_8859_1).address();
      return Syscall.FACCESSAT.attempt(Descriptor.AT_FDCWD, path, MAY_EXECUTE);
    }
  }

  private static String asText(String word) {
    return new String(word.getBytes(ISO_8859_1), UTF_8);
  }
}
