package dev.footfall.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.jitdump.CodeHistory;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.jitdump.JitFunction;
import dev.footfall.internal.jitdump.LiveCode;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class JitAgentTest {
  private static final byte[] CODE = {1, 2, 3, 4};
  private static final String DUMP = "jit-" + ProcessHandle.current().pid() + ".dump";

  @TempDir Path directory;

  @Test
  void aRecordIsInThePrivateFileWhenTheCallReturns() throws IOException {
    for (JitFormat format : JitFormat.values()) {
      try (JitAgent agent = JitAgent.open(format, directory)) {
        agent.load("f\ng", 0x1000, 32);
        assertThat(read(agent.file()).events())
            .singleElement()
            .satisfies(event -> assertThat(event.function().name()).matches("(?s)f.g"))
            .satisfies(event -> assertThat(event.function().code().size()).isZero());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(agent.file())))
            .isEqualTo("rw-------");
      }
    }
  }

  @Test
  void linesThatComeAfterTheLoadFollowAMove() {
    for (JitFormat format : List.of(JitFormat.PERF_JITDUMP, JitFormat.OPROFILE_DUMP)) {
      try (JitAgent agent = JitAgent.open(format, directory)) {
        agent.load("LA;f()V", 0x1000, CODE);
        agent.lines(0x1000, List.of(new SourceLine(2, "a", 8), new SourceLine(0, "a", 7)));
        agent.move(0x1000, 0x2000);
        LiveCode live = read(agent.file()).liveAt(Long.MAX_VALUE);
        assertThat(live.all()).hasSize(1);
        JitFunction function = live.startingAt(0x2000);
        assertThat(function.code().toArray(0, 4)).isEqualTo(CODE);
        assertThat(List.of(0L, 1L, 2L, 3L))
            .extracting(offset -> function.lines().at(offset).line())
            .containsExactly(7, 7, 8, 8);
      }
    }
  }

  @Test
  void recordsOfManyThreadsNeverInterleaveEvenWhenTheyAreInterrupted() {
    try (JitAgent agent = JitAgent.open(JitFormat.PERF_JITDUMP, directory)) {
      Parallel.forEach(
          8,
          2000,
          i -> {
            Thread.currentThread().interrupt();
            agent.load("f" + i, 16L * (i + 1), CODE, List.of(new SourceLine(0, "f" + i, i + 1)));
            Thread.interrupted();
          });
      List<CodeEvent> events = read(agent.file()).events();
      assertThat(events)
          .hasSize(2000)
          .allMatch(event -> event.function().lines().at(0).file().equals(event.function().name()));
    }
  }

  @Test
  void aPlantedLinkIsNeverWrittenThrough() throws IOException {
    Path victim = Files.writeString(directory.resolve("victim"), "precious");
    Files.createSymbolicLink(directory.resolve(DUMP), victim);
    assertThatThrownBy(() -> JitAgent.open(JitFormat.PERF_JITDUMP, directory))
        .isInstanceOf(FootfallException.class)
        .hasMessageContaining("a link");

    Files.delete(directory.resolve(DUMP));
    Files.createLink(directory.resolve(DUMP), victim);
    JitAgent.open(JitFormat.PERF_JITDUMP, directory).close();
    assertThat(victim).hasContent("precious");
  }

  @Test
  void aSecondAgentDoesNotDestroyTheFirstOnesFile() {
    try (JitAgent agent = JitAgent.open(JitFormat.PERF_MAP, directory)) {
      agent.load("f", 0x1000, 4);
      assertThatThrownBy(() -> JitAgent.open(JitFormat.PERF_MAP, directory))
          .hasMessageContaining("another agent");
      assertThat(agent.file()).hasContent("1000 4 f\n");
    }
  }

  @Test
  void misuseIsRefused() {
    JitAgent agent = JitAgent.open(JitFormat.PERF_JITDUMP, directory);
    assertThatIllegalArgumentException().isThrownBy(() -> agent.load("a\0b", 1, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> agent.load("f", 1, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> agent.move(1, 2));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> agent.load("f", 1, CODE, List.of(new SourceLine(4, "a", 1))));
    agent.close();
    agent.close();
    assertThatIllegalStateException().isThrownBy(() -> agent.load("f", 1, 1));
    assertThat(read(agent.file()).events()).isEmpty();
  }

  @Test
  void aFailedWriteThrowsAndLeavesTheOtherRecordsReadable() {
    String output =
        Run.output(
            directory,
            Tools.require("prlimit"),
            "--fsize=100000",
            Tools.jdk(25).resolve("bin/java"),
            List.of("-XX:-UsePerfData", "--enable-native-access=ALL-UNNAMED"),
            List.of("-cp", System.getProperty("java.class.path"), Overflow.class.getName()));
    String file = output.lines().findFirst().orElseThrow();
    assertThat(output).contains("cannot write: file too large (EFBIG)");
    assertThat(read(directory.resolve(file)).events())
        .extracting(event -> event.function().name())
        .containsExactly("before", "after");
  }

  /** Writes past the limit on a file's size. */
  static final class Overflow {
    static void main() {
      try (JitAgent agent = JitAgent.open(JitFormat.PERF_JITDUMP, Path.of(""))) {
        System.out.println(agent.file());
        agent.load("before", 0x1000, CODE);
        try {
          agent.load("huge", 0x2000, 200_000);
        } catch (FootfallException e) {
          System.out.println(e.getMessage());
        }
        agent.load("after", 0x3000, CODE);
      }
    }
  }

  private static CodeHistory read(Path file) {
    Diagnostics diagnostics = new Diagnostics();
    CodeHistory history =
        Runtimes.historyOf(JitDump.read(Bytes.map(file), diagnostics), diagnostics);
    assertThat(diagnostics.messages()).isEmpty();
    return history;
  }
}
