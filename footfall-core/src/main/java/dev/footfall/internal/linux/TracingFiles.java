package dev.footfall.internal.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A mount of tracefs, the kernel's tracing file system. */
public final class TracingFiles implements AutoCloseable {
  private static final int CLOSE_ON_EXEC = 1;
  private static final int CREATE_SUPERBLOCK = 6;

  private final Path root;
  private final @Nullable Descriptor mount;

  private TracingFiles(Path root, @Nullable Descriptor mount) {
    this.root = root;
    this.mount = mount;
  }

  /**
   * Uses a mount whose root suits, or else makes one that is in no directory.
   *
   * @param whenDenied the message for a user who may not do that
   */
  public static TracingFiles open(Predicate<Path> suits, String whenDenied) {
    Host.architecture();
    for (String line :
        Objects.requireNonNullElse(KernelFiles.text("/proc/self/mounts"), "").split("\n", -1)) {
      String[] words = line.split(" ", -1);
      if (words.length > 2 && words[2].equals("tracefs") && suits.test(Path.of(words[1]))) {
        return new TracingFiles(Path.of(words[1]), null);
      }
    }
    Descriptor mount = mountDetached(whenDenied);
    return new TracingFiles(Path.of("/proc/self/fd/" + mount.number()), mount);
  }

  public Path resolve(String file) {
    return root.resolve(file);
  }

  public String read(String file) {
    byte[] content = KernelFiles.bytes(resolve(file).toString());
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

  private static Descriptor mountDetached(String whenDenied) {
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
      throw new FootfallException(
          e.is(Errno.EPERM) || e.is(Errno.EACCES)
              ? whenDenied
              : e.getMessage() + "; try `mount -t tracefs nodev /sys/kernel/tracing`");
    }
  }
}
