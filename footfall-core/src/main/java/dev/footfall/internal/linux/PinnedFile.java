package dev.footfall.internal.linux;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.ForeignPaths;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A regular file that is held open. It stays readable when its name, its mount namespace and the
 * process that led to it are gone. Close it soon: meanwhile its file system cannot be unmounted.
 */
public final class PinnedFile implements AutoCloseable {
  /** Opens without reading, so that a pipe or a device in the file's place can do no harm. */
  private static final int O_PATH = 0x200000;

  private final Path place;
  private final Descriptor descriptor;
  private final FileState state;

  private PinnedFile(Path place, Descriptor descriptor, FileState state) {
    this.place = place;
    this.descriptor = descriptor;
    this.state = state;
  }

  /** Null unless there is a regular file that we may read. */
  public static @Nullable PinnedFile at(Path place) {
    if (!Files.isReadable(place)) {
      return null;
    }
    try {
      Descriptor descriptor = Descriptor.open(place, O_PATH);
      FileState state = FileState.of(pathOf(descriptor));
      if (state == null) {
        descriptor.close();
        return null;
      }
      return new PinnedFile(place, descriptor, state);
    } catch (FootfallException _) {
      return null;
    }
  }

  /** Where it was opened. */
  public Path place() {
    return place;
  }

  public long size() {
    return state.size();
  }

  /** As it was when it was opened. */
  public FileState state() {
    return state;
  }

  /** The same for all openings of one file, until it is changed. */
  public String version() {
    return String.join(
        " ",
        Long.toString(state.device()),
        Long.toString(state.inode()),
        Long.toString(FileTime.from(state.changed()).to(TimeUnit.NANOSECONDS)));
  }

  /** Whether this process finds the same file at {@code path}. */
  public boolean isAt(String path) {
    return state.hasContentOf(FileState.of(ForeignPaths.nearest(path)));
  }

  /** Whether it has not been written to since it was opened. */
  public boolean isIntact() {
    return state.hasContentOf(FileState.of(pathOf(descriptor)));
  }

  /** The content under another name. It can be read after {@link #close}, until it is collected. */
  public Bytes content(String name) {
    return Bytes.map(pathOf(descriptor)).named(name);
  }

  /** The content, which can be read until {@code arena} is closed. */
  public Bytes content(Arena arena) {
    try (FileChannel channel = FileChannel.open(pathOf(descriptor))) {
      MemorySegment content = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
      return Bytes.of(place.toString(), content);
    } catch (IOException e) {
      throw new FootfallException(place.toString(), e);
    }
  }

  /** Lets {@code reader} see the content, which it must not keep. */
  public <T extends @Nullable Object> T read(Function<Bytes, T> reader) {
    try (Arena arena = Arena.ofConfined()) {
      return reader.apply(content(arena));
    } catch (InternalError _) {
      throw new FootfallException(place + ": was cut short while it was read");
    }
  }

  /** Returns whether the copy is of the file as it was opened. */
  public boolean copyTo(FileChannel target) throws IOException {
    try (FileChannel source = FileChannel.open(pathOf(descriptor))) {
      for (long done = 0; done < size(); ) {
        long count = source.transferTo(done, size() - done, target);
        if (count == 0) {
          return false;
        }
        done += count;
      }
    }
    return isIntact();
  }

  @Override
  public void close() {
    descriptor.close();
  }

  private static Path pathOf(Descriptor descriptor) {
    return Path.of("/proc/self/fd", Integer.toString(descriptor.number()));
  }
}
