package dev.footfall.internal.symbols;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The vDSO of this process, which is that of every 64-bit process under the running kernel. */
final class OwnVdso {
  static final String NAME = "[vdso]";

  private OwnVdso() {}

  /** Null where there is none to read, as on another operating system. */
  static @Nullable ElfFile read() {
    try {
      Path maps = Path.of("/proc/self/maps");
      for (String line : Files.readAllLines(maps, StandardCharsets.ISO_8859_1)) {
        if (line.endsWith(NAME) && line.indexOf('/') < 0) {
          int dash = line.indexOf('-');
          long start = Long.parseUnsignedLong(line, 0, dash, 16);
          long end = Long.parseUnsignedLong(line, dash + 1, line.indexOf(' '), 16);
          return ElfFile.parse(Bytes.of(NAME, copy(start, (int) (end - start))));
        }
      }
      return null;
    } catch (IOException | FootfallException e) {
      return null;
    }
  }

  private static byte[] copy(long address, int size) throws IOException {
    try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "r")) {
      byte[] image = new byte[size];
      memory.seek(address);
      memory.readFully(image);
      return image;
    }
  }
}
