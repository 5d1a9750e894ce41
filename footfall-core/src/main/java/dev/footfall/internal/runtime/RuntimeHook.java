package dev.footfall.internal.runtime;

import dev.footfall.FootfallException;
import dev.footfall.agent.JitFormat;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Host;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;

/**
 * A temporary directory with a script that a runtime runs before the program. The script has the
 * runtime's JIT dumps written to {@link #dumps}, where they are out of the program's way.
 */
public final class RuntimeHook {
  private final Path script;
  private final Script source;

  /**
   * A hook as its runtime's package has it.
   *
   * @param owner the class beside which the resource lies
   * @param earlyDump the kind of file that the runtime opens in {@code /tmp} before the script runs
   * @param warnings what to tell the user, by the name of a file that the script may leave among
   *     the dumps
   */
  public record Script(
      Class<?> owner, String resource, JitFormat earlyDump, Map<String, String> warnings) {}

  private RuntimeHook(Path script, Script source) {
    this.script = script;
    this.source = source;
  }

  /** Anyone may read the script, since the program may go on as another user. */
  public static RuntimeHook install(Script source) {
    String unique = "footfall-" + Host.processId() + "-" + System.nanoTime();
    Path directory = Path.of(System.getProperty("java.io.tmpdir"), unique);
    try (InputStream text = source.owner.getResourceAsStream(source.resource)) {
      makeDirectory(directory, "rwxr-xr-x");
      // The script knows itself by its real path.
      RuntimeHook hook = new RuntimeHook(directory.toRealPath().resolve(source.resource), source);
      makeDirectory(hook.dumps().toPath(), "rwx------");
      Files.copy(Objects.requireNonNull(text), hook.script);
      Files.setPosixFilePermissions(hook.script, PosixFilePermissions.fromString("rw-r--r--"));
      return hook;
    } catch (IOException e) {
      throw new FootfallException(directory + ": cannot create", e);
    }
  }

  /** What a process opens before the script runs. It stays there if the script never runs. */
  public File earlyDump(int pid) {
    return new File("/tmp", source.earlyDump.fileName(pid));
  }

  /** Passes on the warnings that the script has asked for. */
  public void report(Diagnostics diagnostics) {
    for (Map.Entry<String, String> warning : source.warnings.entrySet()) {
      if (new File(dumps(), warning.getKey()).exists()) {
        diagnostics.warn(warning.getValue());
      }
    }
  }

  public Path script() {
    return script;
  }

  /** When it was installed, in milliseconds by the file system's clock. */
  public long installed() {
    return script.toFile().lastModified();
  }

  public File directory() {
    return script.toFile().getParentFile();
  }

  public File dumps() {
    return new File(directory(), "dumps");
  }

  /** This also tells the script that the recording is over. */
  public void removeDumps() {
    remove(dumps());
  }

  /** Call it once no process can need the script, which a runtime may load for each thread. */
  public void remove() {
    remove(directory());
  }

  private static void makeDirectory(Path directory, String permissions) throws IOException {
    Files.createDirectory(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString(permissions));
  }

  private static void remove(File file) {
    File[] entries = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    for (File entry : entries == null ? new File[0] : entries) {
      remove(entry);
    }
    file.delete();
  }
}
