package dev.footfall.internal.hotspot.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.hotspot.watch.Placements.Round;
import org.junit.jupiter.api.Test;

class PlacementsTest {
  private final Placements<String> placements = new Placements<>(5);

  @Test
  void theFirstOwnerOfAnAddressHasItFromTheStart() {
    assertThat(placements.place("first", 100, 200, new Round(10, 50)).from).isEqualTo(5);
    assertThat(placements.place("neighbour", 200, 300, new Round(20, 60)).from).isEqualTo(5);
    assertThat(placements.at(199).value).isEqualTo("first");
    assertThat(placements.at(300)).isNull();
  }

  @Test
  void aNewOwnerStartsWhenTheOldOnesWereLastSeen() {
    placements.place("left", 100, 200, new Round(10, 50)).seenAt = 70;
    placements.place("right", 200, 300, new Round(20, 60));
    assertThat(placements.place("across", 150, 250, new Round(50, 90)).from).isEqualTo(70);
    assertThat(placements.place("in what is left of right", 260, 280, new Round(55, 95)).from)
        .isEqualTo(60);
  }

  @Test
  void samplesFromRoundsInWhichNeitherWasFoundStayWithTheOldOwner() {
    placements.place("old", 100, 200, new Round(40, 50));
    assertThat(placements.place("new", 100, 200, new Round(80, 90)).from).isEqualTo(80);
  }
}
