package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.RawRecording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Since Linux 6.4, a module's address plus its size covers the text of other modules. */
class KernelModulesTest {
  private static final long TEXT = 0xffffffff81000000L;
  private static final long MODULES = 0xffffffffc0000000L;

  @TempDir Path directory;

  @Test
  void aSampleGoesToTheModuleWhoseSymbolsSurroundIt() throws IOException {
    RawRecording recording =
        new RawRecording()
            .mmap(-1, 0, TEXT, 0x100000, TEXT, "[kernel.kallsyms]_text")
            .mmap(-1, 0, MODULES + 0x2000, 0x3000, 0, "/lib/modules/6.8/small.ko")
            .mmap(-1, 0, MODULES, 0x9000, 0, "[large]");
    for (long offset : new long[] {0x10, 0x2010, 0x2020, 0x4010}) {
      recording.sample(7, offset, MODULES + offset);
    }
    Path symbols =
        Files.writeString(
            directory.resolve("kallsyms"),
            """
            ffffffff81000000 T _text
            ffffffffc0000000 t large_work\t[large]
            ffffffffc0002000 t small_work\t[small]
            ffffffffc0004000 t large_init\t[large]
            ffffffffc0020000 d large_table\t[large]
            """);

    assertThat(
            Footfall.output(
                "report", recording.writeTo(directory.resolve("perf.data")), "--kallsyms", symbols))
        .containsPattern("2 +small_work +\\[small]")
        .containsPattern("1 +large_work +\\[large]")
        .containsPattern("1 +large_init +\\[large]");
  }
}
