package dev.footfall.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThreadPoolsTest {
  @Test
  void namesThatDifferOnlyInNumbersAreOnePool() {
    assertThat(towers("pool-1-thread-1", "pool-2-thread-10", "Timer-0", "worker1", "worker22"))
        .containsExactly("pool-*-thread-*", "pool-*-thread-*", "Timer-0", "worker*", "worker*");
  }

  @Test
  void digitsInWordsAreNoNumbers() {
    assertThat(towers("C1 CompilerThread0", "C2 CompilerThread0", "C2 CompilerThread1"))
        .containsExactly("C1 CompilerThread0", "C2 CompilerThread*", "C2 CompilerThread*");
    assertThat(towers("sha1sum", "sha256sum")).containsExactly("sha1sum", "sha256sum");
  }

  @Test
  void aNameThatTheKernelCutJoinsItsPool() {
    assertThat(towers("pool-1-thread-1", "pool-12-thread-")).containsOnly("pool-*-thread-*");
  }

  @Test
  void aWholeNameOfTheKernelsSizeStaysInItsOwnPool() {
    assertThat(towers("qtp812586739-28", "qtp812586739-29", "qtp812586739-27-acceptor-0"))
        .containsExactly("qtp*-*", "qtp*-*", "qtp812586739-27-acceptor-0");
  }

  @Test
  void programsAndUnnamedThreadsAreNoPool() {
    List<ThreadLabel> threads =
        List.of(
            new ThreadLabel(1, 1, "x264").withoutIds(),
            new ThreadLabel(1, 2, "x264").withoutIds(),
            new ThreadLabel(3, 3, "x265"),
            new ThreadLabel(3, 4, "x265"),
            new ThreadLabel(3, 5, ":5"),
            new ThreadLabel(3, 6, ":6"));
    assertThat(ThreadPools.group(threads, true))
        .extracting(ThreadLabel::command)
        .containsExactly("x264", "x264", "x265", "x265", ":5", ":6");
  }

  private static List<String> towers(String... names) {
    List<ThreadLabel> threads = new ArrayList<>();
    for (String name : names) {
      threads.add(new ThreadLabel(1, 2 + threads.size(), name));
    }
    return ThreadPools.group(threads, true).stream().map(ThreadLabel::command).toList();
  }
}
