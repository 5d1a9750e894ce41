package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The stored sample is made up. It has one mapping for each kind of note, with 1 to 5 samples in
 * the order of their codes, and 6 in a vDSO. All its code is that of {@code formats/plain}.
 */
class MappingNotesTest {
  private static final Path SAMPLE = Project.fixture("formats/notes-1.data");

  @TempDir Path directory;

  @Test
  void theStoredSampleNamesEachKindOfMapping() {
    assertThat(Footfall.leaves(SAMPLE, "--strict", "--symbol-dir", SAMPLE.getParent()))
        .isEqualTo(Map.of("triple", 1L + 2 + 4 + 6, "[unknown]", 3L + 5));
  }

  @Test
  void theStoredVdsoNamesAllCodeOfItsIdentity() {
    // The sample's vDSO is the very binary that was at /app/plain, which has 5 of these samples.
    assertThat(Footfall.leaves(SAMPLE)).containsEntry("triple", 11L).containsEntry("[plain]", 2L);
    assertThat(Footfall.attempt("report", SAMPLE).err())
        .contains("/gone/plain: 2 samples", "before it could be opened");
  }

  @Test
  void aNewerFormatIsToldOnce() throws IOException {
    String newer = Files.readString(SAMPLE, ISO_8859_1).replace("footfMAP\0\1", "footfMAP\0\2");
    Path file = Files.writeString(directory.resolve("newer"), newer, ISO_8859_1);
    assertThat(Footfall.attempt("report", file).err())
        .containsOnlyOnce("format 2, which needs a newer footfall");
    assertThat(Footfall.attempt("report", file, "--strict").status()).isEqualTo(Main.FAILED);
  }

  @Test
  void noDamagedByteCrashesTheReader() throws IOException {
    byte[] sample = Files.readAllBytes(SAMPLE);
    int notes = new String(sample, ISO_8859_1).indexOf("footfMAP");
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      byte[] damaged = sample.clone();
      damaged[random.nextInt(notes, notes + 800)] = (byte) random.nextInt();
      Path file = Files.write(directory.resolve("damaged" + round), damaged);
      Run run = Footfall.attempt("report", file, "--symbol-dir", SAMPLE.getParent());
      assertThat(run.status()).as(run.err()).isZero();
    }
  }
}
