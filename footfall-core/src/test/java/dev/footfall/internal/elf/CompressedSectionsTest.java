package dev.footfall.internal.elf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompressedSectionsTest {
  private static final String NAME = ".debug_large";

  @TempDir Path directory;

  @Test
  void aSectionLargeEnoughForLibdeflateIsExpandedAndItsDamageIsTold() throws IOException {
    byte[] content = new byte[17 << 20];
    Random random = new Random(5);
    for (int i = 0; i < content.length; i += 64) {
      content[i] = (byte) random.nextInt();
    }
    Files.write(directory.resolve("content"), content);
    Path objcopy = Tools.require("objcopy");
    Run.output(directory, objcopy, "--add-section", NAME + "=content", objcopy, "plain");
    Run.output(directory, objcopy, "--compress-debug-sections=zlib", "plain", "packed");
    byte[] file = Files.readAllBytes(directory.resolve("packed"));
    ElfFile elf = ElfFile.parse(Bytes.of("packed", file));
    Section section = Objects.requireNonNull(elf.section(NAME));

    assertThat(section.size()).isLessThan(content.length);
    assertThat(Arrays.mismatch(elf.content(NAME).toArray(0, content.length), content)).isNegative();

    file[(int) (section.offset() + section.size() / 2)] ^= 0x55;
    assertThatThrownBy(() -> ElfFile.parse(Bytes.of("packed", file)).content(NAME))
        .hasMessageContaining(NAME + " cannot be expanded");
  }
}
