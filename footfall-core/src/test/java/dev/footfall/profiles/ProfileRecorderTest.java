package dev.footfall.profiles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.Deflater;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileRecorderTest {
  @TempDir Path directory;
  private Path file;

  @BeforeEach
  void requireRecording() {
    Tools.unprivilegedPerf();
    file = directory.resolve("perf.data");
  }

  @Test
  void recordsItsOwnJvmAndLeavesNoCounterOpen() throws Exception {
    RecordingResult result;
    try (RecordingSession recording = new ProfileRecorder().attachSelf(file)) {
      Thread worker = Thread.ofPlatform().start(ProfileRecorderTest::compress);
      worker.join();
      result = recording.stop();
    }

    Profile profile = Profile.read(file);
    assertThat(profile.samples()).isEqualTo(result.samples());
    assertThat(profile.functions())
        .anyMatch(function -> function.name().startsWith("Java_java_util_zip_Deflater_deflate"));
    assertThat(new File("/proc/self/fd").listFiles())
        .noneMatch(descriptor -> targetOf(descriptor).contains("perf_event"));
  }

  @Test
  void recordsACommandAndGivesItsExitStatus() throws Exception {
    RecordingSession recording =
        new ProfileRecorder()
            .event("page-faults")
            .period(1)
            .launch(List.of("sh", "-c", "exit 3"), file);

    assertThat(recording.awaitExitStatus()).isEqualTo(3);
    assertThat(Profile.read(file).samples()).isPositive().isEqualTo(recording.await().samples());
  }

  @Test
  void endsByItselfWhenItsTimeIsUp() throws Exception {
    Process sleeper = new ProcessBuilder("sleep", "1000").start();
    try {
      ProfileRecorder recorder = new ProfileRecorder().duration(Duration.ofMillis(50));
      assertThat(recorder.attach(sleeper.pid(), file).await().lost()).isZero();
      assertThat(sleeper.isAlive()).isTrue();
    } finally {
      sleeper.destroy();
    }
  }

  @Test
  void aMissingTargetIsAnErrorAndLeavesNoFile() {
    assertThatThrownBy(() -> new ProfileRecorder().launch(List.of("no-such-one"), file))
        .isInstanceOf(FootfallException.class)
        .hasMessage("no-such-one: command not found");
    assertThat(file).doesNotExist();
  }

  private static void compress() {
    byte[] data = new byte[1 << 20];
    for (int round = 0; round < 50; round++) {
      try (Deflater deflater = new Deflater()) {
        deflater.setInput(data);
        deflater.finish();
        deflater.deflate(new byte[data.length]);
      }
    }
  }

  private static String targetOf(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath()).toString();
    } catch (IOException closedSince) {
      return "";
    }
  }
}
