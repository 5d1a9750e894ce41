package dev.footfall.internal.hotspot.watch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlacementsTest {
  private final Placements<String> placements = new Placements<>(5);

  @Test
  void theFirstOwnerOfAnAddressHasItFromTheStart() {
    assertThat(placements.place("first", 100, 200, 50).from).isEqualTo(5);
    assertThat(placements.place("neighbour", 200, 300, 60).from).isEqualTo(5);
    assertThat(placements.at(199).value).isEqualTo("first");
    assertThat(placements.at(300)).isNull();
  }

  @Test
  void aNewOwnerStartsWhenTheOldOnesWereLastSeen() {
    placements.place("left", 100, 200, 50).seenAt = 70;
    placements.place("right", 200, 300, 60);
    assertThat(placements.place("across", 150, 250, 90).from).isEqualTo(70);
    assertThat(placements.place("in what is left of right", 260, 280, 95).from).isEqualTo(60);
  }
}
