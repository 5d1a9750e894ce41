package dev.footfall.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.linux.SystemCallException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The kernel's tracing file system. Its probes are the whole machine's, wherever it is mounted. */
public final class Tracefs implements AutoCloseable {
  private static final String UPROBES = "uprobe_events";
  private static final int CLOSE_ON_EXEC = 1;
  private static final int CREATE_SUPERBLOCK = 6;

  private final Path root;
  private final @Nullable Descriptor mount;

  private Tracefs(Path root, @Nullable Descriptor mount) {
    this.root = root;
    this.mount = mount;
  }

  /** Uses a mount that this user may write to, or else makes one that is in no directory. */
  public static Tracefs open() {
    Host.architecture();
    for (String line :
        Objects.requireNonNullElse(KernelFiles.text("/proc/self/mounts"), "").split("\n", -1)) {
      String[] words = line.split(" ", -1);
      if (words.length > 2
          && words[2].equals("tracefs")
          && Files.isWritable(Path.of(words[1], UPROBES))) {
        return new Tracefs(Path.of(words[1]), null);
      }
    }
    Descriptor mount = mountDetached();
    Tracefs tracefs = new Tracefs(Path.of("/proc/self/fd/" + mount.number()), mount);
    if (!Files.exists(tracefs.root.resolve(UPROBES))) {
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
        Descriptor.open(root.resolve(UPROBES), Descriptor.O_WRONLY | Descriptor.O_APPEND)) {
      file.writeOnce(operation, (line + "\n").getBytes(UTF_8));
    } catch (SystemCallException e) {
      throw isDenied(e) ? withoutPrivilege() : e;
    }
  }

  String read(String file) {
    byte[] content = KernelFiles.bytes(root.resolve(file).toString());
    if (content == null) {
      throw new FootfallException("cannot read tracefs's " + file + "; use sudo");
    }
    return new String(content, UTF_8);
  }

  @Override
  public void close() {
    if (mount != null) {
      mount.close();
    }
  }

  private static Descriptor mountDetached() {
    String operation = "cannot mount tracefs";
    try (Arena arena = Arena.ofConfined();
        Descriptor context =
            new Descriptor(
                "tracefs",
                (int)
                    Syscall.FSOPEN.call(
                        operation, arena.allocateFrom("tracefs").address(), CLOSE_ON_EXEC))) {
      Syscall.FSCONFIG.call(operation, context.number(), CREATE_SUPERBLOCK);
      return new Descriptor(
          "tracefs", (int) Syscall.FSMOUNT.call(operation, context.number(), CLOSE_ON_EXEC));
    } catch (SystemCallException e) {
      throw isDenied(e)
          ? withoutPrivilege()
          : new FootfallException(
              e.getMessage() + "; try `mount -t tracefs nodev /sys/kernel/tracing`");
    }
  }

  private static boolean isDenied(SystemCallException failure) {
    return failure.is(Errno.EPERM) || failure.is(Errno.EACCES);
  }

  private static FootfallException withoutPrivilege() {
    return new FootfallException(
        "placing probes needs root (in a container, CAP_SYS_ADMIN) or write access to tracefs's uprobe_events; use sudo, or --print, which needs no privilege");
  }
}
