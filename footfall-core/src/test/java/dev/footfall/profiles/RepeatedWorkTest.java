package dev.footfall.profiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.RawRecording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is remembered or done side by side must give what doing each thing in turn would. */
class RepeatedWorkTest {
  private static final long USER = -512;
  private static final long LEAF = 0x10100;
  private static final long CALLER = 0x20100;

  @TempDir Path directory;

  @Test
  void oneChainIsAnotherStackOnceItsCallerOrItsThreadHasChanged() throws IOException {
    RawRecording recording = new RawRecording();
    for (int pid : new int[] {1, 2}) {
      recording.comm(pid, 1, "early", true);
      recording.mmap(pid, 2, 0x10000, 0x1000, 0, "/gone/leaf" + pid);
      recording.mmap(pid, 2, 0x20000, 0x1000, 0, "/gone/old");
    }
    recording.mmap(1, 2000, 0x20000, 0x1000, 0, "/gone/new").comm(1, 3000, "late", false);
    for (int i = 0; i < 100; i++) {
      for (long time : new long[] {1000 + i, 2000 + i, 2500 + i, 3000 + i}) {
        recording
            .sample(1, time, LEAF, USER, LEAF, CALLER)
            .sample(2, time, LEAF, USER, LEAF, CALLER);
      }
    }
    Path file = recording.writeTo(directory.resolve("perf.data"));

    assertThat(folded(new ProfileReader().weight(SampleWeight.SAMPLES).read(file)).lines())
        .containsExactly(
            "early;[new];[leaf1] 200",
            "early;[old];[leaf1] 100",
            "early;[old];[leaf2] 400",
            "late;[new];[leaf1] 100");
  }

  @Test
  void inputsThatAreReadAtOnceKeepTheirOrder() throws IOException {
    List<Path> inputs = new ArrayList<>();
    for (int i = 0; i < 24; i++) {
      RawRecording recording = new RawRecording().comm(1, 1, "program" + i % 5, true);
      for (int sample = 0; sample < i % 3 * 500; sample++) {
        recording.sample(1, 2 + sample, LEAF + i, USER, LEAF + i);
      }
      inputs.add(Files.write(directory.resolve(i + ".data"), recording.asPipe()));
    }

    Profile inTurn = new ProfileReader().threads(1).read(inputs);
    Profile atOnce = new ProfileReader().threads(4).read(inputs);

    assertThat(atOnce.samples()).isEqualTo(12_000);
    assertThat(atOnce.warnings()).hasSizeGreaterThan(7).isEqualTo(inTurn.warnings());
    assertThat(written(atOnce, ProfileFormat.FIREFOX))
        .isEqualTo(written(inTurn, ProfileFormat.FIREFOX));
  }

  private static String folded(Profile profile) throws IOException {
    return written(profile, ProfileFormat.FOLDED);
  }

  private static String written(Profile profile, ProfileFormat format) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    profile.write(format, out);
    return out.toString(UTF_8);
  }
}
