package dev.footfall.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FindingsTest {
  @Test
  void aTaskThatRunsTwiceAddsNothing() {
    Findings all = of("b");

    all.merge(of("a"));
    all.merge(of("a"));

    assertThat(all.value()).containsExactly("a", "b");
  }

  @Test
  void beyondTheLimitTheFirstAreKeptAndTheRestIsAdmitted() {
    Findings all = of();

    all.merge(of("e", "b", "d", "a", "c"));

    assertThat(all.value()).containsExactly("a", "b", "more");
  }

  private static Findings of(String... lines) {
    Findings findings = new Findings(2, "more");
    List.of(lines).forEach(findings::add);
    return findings;
  }
}
