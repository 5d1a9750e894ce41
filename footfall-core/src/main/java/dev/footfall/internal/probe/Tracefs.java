package dev.footfall.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.TracingFiles;
import java.nio.file.Files;
import java.util.List;

/** The kernel's tracing file system. Its probes are the whole machine's, wherever it is mounted. */
public final class Tracefs implements AutoCloseable {
  private static final String UPROBES = "uprobe_events";
  private static final String WITHOUT_PRIVILEGE =
      "placing probes needs root (in a container, CAP_SYS_ADMIN) or write access to tracefs's uprobe_events; use sudo, or --print, which needs no privilege";

  private final TracingFiles files;

  private Tracefs(TracingFiles files) {
    this.files = files;
  }

  /** Uses a mount that this user may write to, or else makes one that is in no directory. */
  public static Tracefs open() {
    Tracefs tracefs =
        new Tracefs(
            TracingFiles.open(root -> Files.isWritable(root.resolve(UPROBES)), WITHOUT_PRIVILEGE));
    if (!Files.exists(tracefs.files.resolve(UPROBES))) {
      tracefs.close();
      throw new FootfallException(
          "this kernel has no uprobes (CONFIG_UPROBE_EVENTS), or is locked down");
    }
    return tracefs;
  }

  /** The lines of {@code uprobe_events}: everyone's probes. */
  public List<String> definitions() {
    return read(UPROBES).lines().toList();
  }

  /** Adds or removes one probe. */
  void command(String operation, String line) {
    // Without O_APPEND, opening the file may remove everyone's probes.
    try (Descriptor file =
        Descriptor.open(files.resolve(UPROBES), Descriptor.O_WRONLY | Descriptor.O_APPEND)) {
      file.writeOnce(operation, (line + "\n").getBytes(UTF_8));
    } catch (SystemCallException e) {
      boolean isDenied = e.is(Errno.EPERM) || e.is(Errno.EACCES);
      throw isDenied ? new FootfallException(WITHOUT_PRIVILEGE) : e;
    }
  }

  String read(String file) {
    return files.read(file);
  }

  @Override
  public void close() {
    files.close();
  }
}
