package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class SyscallTest {
  @TempDir Path directory;

  @Test
  void aFailureNamesTheFileTheOperationAndTheErrno() {
    Path file = directory.resolve("absent");
    assertThatThrownBy(() -> Descriptor.open(file, Descriptor.O_RDONLY))
        .hasMessage(file + ": cannot open: no such file or directory (ENOENT)");
  }

  @Test
  void aNewFileIsPrivateAndMapsWhatWasWritten() throws IOException {
    Path file = directory.resolve("new");
    try (Descriptor out = Descriptor.open(file, Descriptor.O_RDWR | Descriptor.O_CREAT);
        Arena arena = Arena.ofConfined()) {
      out.writeAt(1, new byte[] {7, 8});
      assertThat(
              out.map(0, 3, Descriptor.PROT_READ, Descriptor.MAP_SHARED, arena).toArray(JAVA_BYTE))
          .containsExactly(0, 7, 8);
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void theThreadAndTheClockAreThoseThatTheJdkSees() throws IOException {
    assertThat(Files.readSymbolicLink(Path.of("/proc/thread-self")))
        .hasToString(Host.processId() + "/task/" + Host.threadId());
    long before = System.nanoTime();
    assertThat(Clock.MONOTONIC.nanoseconds()).isBetween(before, System.nanoTime());
  }
}
