package dev.footfall.internal.runtime.hotspot.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementsTest {
  private final List<String> vacated = new ArrayList<>();
  private final Placements<String> placements =
      new Placements<>(5, gone -> vacated.add(gone.value + " after " + gone.seenAt));

  @Test
  void theFirstOwnerOfAnAddressHasItForAsLongAsThatIsProved() {
    assertThat(placements.place("first", 100, 200, 0, 50).from).isEqualTo(5);
    assertThat(placements.place("neighbour", 200, 300, 20, 60).from).isEqualTo(20);
    assertThat(placements.at(199).value).isEqualTo("first");
    assertThat(placements.at(300)).isNull();
    assertThat(vacated).isEmpty();
  }

  @Test
  void aNewOwnerStartsWhenTheOldOnesWereLastSeen() {
    placements.place("left", 100, 200, 0, 50).seenAt = 70;
    placements.place("right", 200, 300, 0, 60);
    assertThat(placements.place("across", 150, 250, 0, 90).from).isEqualTo(70);
    assertThat(placements.at(120)).isNull();
    assertThat(placements.place("in what is left of right", 260, 280, 0, 95).from).isEqualTo(60);
    assertThat(vacated).containsExactly("right after 60", "left after 70");
  }

  @Test
  void theTimeBetweenTwoOwnersBelongsToNeither() {
    placements.place("old", 100, 200, 0, 50);
    assertThat(placements.place("new", 100, 200, 80, 90).from).isEqualTo(80);
    assertThat(vacated).containsExactly("old after 50");
  }

  @Test
  void whatIsForgottenStillKeepsItsPastFromTheNextOwner() {
    placements.place("unused", 100, 200, 0, 50);
    placements.place("spared", 200, 300, 0, 55);
    placements.place("recent", 300, 400, 0, 70);
    assertThat(placements.at(100)).isNotNull();
    placements.forgetBefore(60, "spared"::equals);

    assertThat(vacated).containsExactly("unused after 50");
    assertThat(placements.at(100)).isNull();
    assertThat(placements.all()).extracting(p -> p.value).containsExactly("spared", "recent");
    assertThat(placements.place("next", 100, 200, 0, 90).from).isEqualTo(50);
  }
}
