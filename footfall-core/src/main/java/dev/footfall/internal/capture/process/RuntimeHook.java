package dev.footfall.internal.capture.process;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.Host;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/**
 * A temporary directory with a script that a runtime runs before the program. The script has the
 * runtime's JIT dumps written to {@link #dumps}, where they are out of the program's way.
 */
public final class RuntimeHook {
  private final Path script;

  private RuntimeHook(Path script) {
    this.script = script;
  }

  /** Anyone may read the script, since the program may go on as another user. */
  static RuntimeHook install(String resource) {
    String unique = "footfall-" + Host.processId() + "-" + System.nanoTime();
    Path directory = Path.of(System.getProperty("java.io.tmpdir"), unique);
    try (InputStream source = RuntimeHook.class.getResourceAsStream(resource)) {
      makeDirectory(directory, "rwxr-xr-x");
      // The script knows itself by its real path.
      RuntimeHook hook = new RuntimeHook(directory.toRealPath().resolve(resource));
      makeDirectory(hook.dumps().toPath(), "rwx------");
      Files.copy(Objects.requireNonNull(source), hook.script);
      Files.setPosixFilePermissions(hook.script, PosixFilePermissions.fromString("rw-r--r--"));
      return hook;
    } catch (IOException e) {
      throw new FootfallException(directory + ": cannot create", e);
    }
  }

  Path script() {
    return script;
  }

  /** By the file system's clock, in milliseconds. */
  public long installed() {
    return script.toFile().lastModified();
  }

  File directory() {
    return script.toFile().getParentFile();
  }

  public File dumps() {
    return new File(directory(), "dumps");
  }

  /** This also tells the script that the recording is over. */
  public void removeDumps() {
    remove(dumps());
  }

  /** Only once no process can need the script: node loads it again for each worker. */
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
