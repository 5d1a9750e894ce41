package dev.footfall.probes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProbeSessionTest {
  @TempDir Path directory;
  private Path program;

  @BeforeEach
  void build() {
    program = directory.resolve("crowd");
    Run.output(
        directory,
        Tools.require("gcc"),
        "-O2",
        "-g",
        "-no-pie",
        "-pthread",
        Project.fixture("probes/crowd.c"),
        "-o",
        program);
  }

  @Test
  void resolvesASpecToTheAddressThatNmGives() {
    ProbeSite site = new ProbeResolver(program).resolve("job=work").sites().getFirst();
    assertThat(List.of(site.probe(), site.function())).containsExactly("job", "work");
    assertThat(Run.output(directory, "nm", program))
        .contains(Long.toHexString(site.address()) + " T work");
    assertThatThrownBy(() -> new ProbeResolver(program).resolve("wrok"))
        .isInstanceOf(FootfallException.class);
  }

  @Test
  void deliversEachThreadsHitsInOrder() throws InterruptedException {
    Tools.assumeUprobes();
    List<ProbeHit> hits = new ArrayList<>();
    try (ProbeSession session =
        new ProbeResolver(program)
            .resolve("work turn")
            .launch(List.of(program.toString(), "200"), hits::add)) {
      ProbeResult result = session.await();
      assertThat(List.of(result.hits("work"), result.lost())).containsExactly(2400L, 0L);
      assertThat(session.awaitExitStatus()).isZero();
    }
    assertThat(hits).isSortedAccordingTo(Comparator.comparingLong(ProbeHit::time));
    Map<Long, List<Object>> turns =
        hits.stream()
            .collect(
                Collectors.groupingBy(
                    ProbeHit::tid,
                    Collectors.mapping(hit -> hit.arguments().get("turn"), Collectors.toList())));
    assertThat(turns.values())
        .hasSize(12)
        .containsOnly(List.copyOf(LongStream.range(0, 200).boxed().toList()));
  }

  @Test
  void attachesToEveryThreadOfARunningProcess() throws IOException, InterruptedException {
    Tools.assumeUprobes();
    Process process =
        new ProcessBuilder(program.toString(), "100", "wait").directory(directory.toFile()).start();
    ProbeSet probes = new ProbeResolver(program).latency(true).resolve("work");
    try {
      assertThat(probes.attach(process.pid()).stop().hits("work")).isZero();
      ProbeSession session = probes.attach(process.pid());
      Files.createFile(directory.resolve("go"));
      ProbeResult result = session.await();
      assertThat(result.hits("work")).isEqualTo(1200);
      assertThat(result.latency("work", 50).orElseThrow())
          .isPositive()
          .isLessThanOrEqualTo(result.latency("work", 100).orElseThrow());
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void aListenersFailureIsThrownOnceAndItCannotWaitForItself() throws InterruptedException {
    Tools.assumeUprobes();
    CompletableFuture<ProbeSession> own = new CompletableFuture<>();
    ProbeSet probes = new ProbeResolver(program).resolve("work");
    own.complete(probes.launch(List.of(program.toString(), "1"), _ -> own.join().stop()));
    ProbeSession session = own.join();

    assertThat(session.awaitExitStatus()).isZero();
    assertThatThrownBy(session::close).hasMessageContaining("cannot wait for its own session");
    session.close();
    assertThatThrownBy(session::await).isInstanceOf(IllegalStateException.class);
  }
}
