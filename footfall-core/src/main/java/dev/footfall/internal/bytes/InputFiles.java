package dev.footfall.internal.bytes;

import dev.footfall.FootfallException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Turns files, pipes and devices into {@link Bytes}. */
final class InputFiles {
  /** Nobody types more, so a device that gives more is one like {@code /dev/zero}. */
  private static final long MAX_FROM_DEVICE = 16 << 20;

  private static final int FILE_TYPE_MASK = 0xf000;
  private static final int CHARACTER_DEVICE = 0x2000;

  private InputFiles() {}

  static Bytes map(Path file) {
    return map(file, true);
  }

  static Bytes mapUnnoted(Path file) {
    return map(file, false);
  }

  private static Bytes map(Path file, boolean isInUse) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      if (!attributes.isRegularFile()) {
        throw new FootfallException(
            file + (attributes.isDirectory() ? ": is a directory" : ": not a regular file"));
      }
      if (isInUse) {
        FilesInUse.noteMapped(file, attributes);
      }
      if (attributes.size() == 0) {
        return Bytes.EMPTY.named(file.toString());
      }
      try (FileChannel channel = FileChannel.open(file)) {
        return map(file.toString(), channel);
      }
    } catch (IOException e) {
      throw new FootfallException(file.toString(), e);
    }
  }

  static Bytes map(String name, FileChannel channel) throws IOException {
    return Bytes.of(
        name, channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto()));
  }

  static Bytes open(Path input) {
    if (input.toString().equals("-")) {
      FilesInUse.noteOpened(FilesInUse.STANDARD_INPUT);
      return drain("standard input", FilesInUse.STANDARD_INPUT, System.in);
    }
    if (Files.isRegularFile(input) || Files.isDirectory(input)) {
      return map(input);
    }
    try (InputStream stream = Files.newInputStream(input)) {
      return drain(input.toString(), input, stream);
    } catch (IOException e) {
      throw new FootfallException(input.toString(), e);
    }
  }

  private static Bytes drain(String name, Path source, InputStream stream) {
    long most = isDevice(source) ? MAX_FROM_DEVICE : Long.MAX_VALUE;
    Bytes content = Spool.drain(name, stream, most);
    if (content.size() > most) {
      throw new FootfallException(name + ": is a device whose data does not end");
    }
    return content;
  }

  private static boolean isDevice(Path source) {
    try {
      return ((int) Files.getAttribute(source, "unix:mode") & FILE_TYPE_MASK) == CHARACTER_DEVICE;
    } catch (IOException | UnsupportedOperationException unknown) {
      return false;
    }
  }
}
