package dev.footfall.internal.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.ProcessMaps.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class LiveProcessTest {
  @Test
  void readsTheOwnProcess() {
    try (Arena arena = Arena.ofConfined();
        ProcessMemory memory = ProcessMemory.open(Host.processId())) {
      assertThat(memory.bytes(arena.allocateFrom("hello").address(), 6).cString(0))
          .isEqualTo("hello");
    }
  }

  @Test
  void anUnmappedAddressIsAnErrorAndNoCrash() {
    try (ProcessMemory memory = ProcessMemory.open(Host.processId())) {
      for (long address : new long[] {16, -8, Long.MAX_VALUE - 2}) {
        assertThatThrownBy(() -> memory.read(address, 8))
            .isInstanceOf(FootfallException.class)
            .hasMessageContaining("mapped at 0x" + Long.toHexString(address));
      }
    }
  }

  @Test
  void findsAMappedFileAndReadsUpToItsEnd(@TempDir Path directory) throws Exception {
    Path file = Files.write(directory.resolve("two  words"), new byte[] {1, 2, 3});
    try (Arena arena = Arena.ofConfined();
        FileChannel channel = FileChannel.open(file);
        ProcessMemory memory = ProcessMemory.open(Host.processId())) {
      MemorySegment mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, 3, arena);
      ProcessMaps maps = ProcessMaps.read(memory.pid());
      Region region = maps.find(mapped.address());
      assertThat(region.path()).isEqualTo(file.toRealPath().toString());
      assertThat(region.permissions()).isEqualTo("r--s");
      assertThat(maps.fileOf(region)).hasBinaryContent(memory.read(region.start(), 3));

      Files.delete(file);
      assertThat(ProcessMaps.read(memory.pid()).find(mapped.address()).deleted()).isTrue();
    }
  }

  @Test
  void aProcessThatExitsBetweenReadsIsSaidToBeGone() throws Exception {
    Process child = new ProcessBuilder("cat").start();
    int pid = (int) child.pid();
    try (ProcessMemory memory = ProcessMemory.open(pid)) {
      long address = ProcessMaps.read(pid).regions().getFirst().start();
      assertThat(memory.read(address, 4)).containsExactly(0x7f, 'E', 'L', 'F');
      child.destroyForcibly().waitFor();
      assertThatThrownBy(() -> memory.read(address, 4)).hasMessageContaining("has exited");
    }
    assertThatThrownBy(() -> ProcessMemory.open(pid)).hasMessageContaining("has exited");
    assertThatThrownBy(() -> ProcessMaps.read(pid)).hasMessageContaining("has exited");
  }

  @Test
  void aMissingPermissionIsNamedWithItsCure() {
    assertThat(ProcessAccess.failure(7, "memory", new AccessDeniedException("/proc/7/mem")))
        .hasMessageContainingAll("process 7", "no permission", "ptrace_scope");
  }
}
