package dev.footfall.internal.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InOrderTest {
  @Test
  void resultsComeInOrderAndFewAreMadeAhead() {
    AtomicInteger made = new AtomicInteger();
    List<Integer> used = new ArrayList<>();
    Parallel.inOrder(
        3,
        2000,
        task -> {
          made.incrementAndGet();
          return task;
        },
        result -> {
          assertThat(made.get() - used.size()).isLessThan(100);
          used.add(result);
        });
    assertThat(used).isEqualTo(IntStream.range(0, 2000).boxed().toList());
  }

  @Test
  void aFailureComesAfterTheResultsBeforeIt() {
    List<Integer> used = new ArrayList<>();
    assertThatThrownBy(() -> Parallel.inOrder(2, 2000, task -> 12 / (3 - task), used::add))
        .isInstanceOf(ArithmeticException.class);
    assertThat(used).containsExactly(4, 6, 12);
  }
}
