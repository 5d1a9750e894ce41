package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A listing shows source text only from a file that the binary was built from. */
class EditedSourceTest {
  private static final String LOOP = "i < rounds";

  @TempDir Path directory;
  private Path source;
  private Path program;

  private void build(Path compiler, Object... options) throws IOException {
    source = Files.copy(IdentityPrograms.WORK, directory.resolve("work.c"));
    program = directory.resolve("work");
    Run.output(
        directory,
        compiler,
        "-O1",
        "-g",
        "-w",
        "-DNAME=spin",
        List.of(options),
        source,
        "-o",
        program);
    Files.setLastModifiedTime(program, FileTime.from(Instant.now().minusSeconds(60)));
    Files.setLastModifiedTime(source, FileTime.from(Instant.now().minusSeconds(120)));
  }

  private Run list(Object... options) {
    return Footfall.attempt("inspect", program, "spin", List.of(options));
  }

  private void edit(String from, String to) throws IOException {
    Files.writeString(source, Files.readString(source).replace(from, to));
  }

  @Test
  void aChecksumNoticesAnyEditButNotATouchOrOtherLineEnds() throws IOException {
    build(Tools.llvm("clang"), "-gdwarf-5");
    edit("\n", "\r\n");
    assertThat(list().out()).contains(LOOP);
    assertThat(list().err()).isEmpty();
    edit("i++", "++i");
    assertThat(list().out()).doesNotContain(LOOP);
    assertThat(list().err()).contains("work.c: has changed since the build");
  }

  @Test
  void withNoChecksumMovedLinesAreNoticedAndTheOldSourceCanBeGiven() throws IOException {
    build(Tools.require("gcc"));
    assertThat(list().err()).isEmpty();
    edit("#include <time.h>", "#include <time.h>\n");
    assertThat(list().out()).contains("work.c:5").doesNotContain("rounds");
    assertThat(list().err()).contains("work.c: has changed since the build", "--source-dir");

    Path checkout = Files.createDirectory(directory.resolve("checkout"));
    Files.copy(IdentityPrograms.WORK, checkout.resolve("work.c"));
    assertThat(list("--source-dir", checkout).out()).contains(LOOP);
    assertThat(list("--source-dir", checkout).err()).isEmpty();
  }

  @Test
  void annotatePutsNoHeatOnAnEditedFile() throws IOException {
    Tools.assumeRecording();
    build(Tools.require("gcc"));
    Path recording = IdentityPrograms.record(directory, "./work 50");
    assertThat(Footfall.output("annotate", recording)).contains(LOOP);
    edit("#include <time.h>", "#include <time.h>\n");
    assertThat(Footfall.output("annotate", recording)).doesNotContain("rounds");
  }

  @Test
  void aFileThatIsOnlyNewerIsShown() throws IOException {
    build(Tools.require("gcc"));
    edit("\n", "\r\n");
    assertThat(list().out()).contains(LOOP);
    assertThat(list().err()).doesNotContain("warning");
  }

  @Test
  void withNoColumnsToGoByANewerFileIsShownOnlyIfItIsGiven() throws IOException {
    build(Tools.require("gcc"), "-gno-column-info");
    edit("i++", "++i");
    assertThat(list().out()).doesNotContain(LOOP);
    assertThat(list().err()).contains("is newer than the build");
    assertThat(list("--source-dir", directory).out()).contains(LOOP);
  }
}
