package dev.footfall.internal.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class UnloadTest {
  private static final int ADDRESSES = 24;

  @Property(seed = "2", tries = 100)
  void takesWhatIsStillVisibleOfTheCodeAndNothingElse(@ForAll long seed) {
    Random random = new Random(seed);
    CodeImageBuilder builder = new CodeImageBuilder();
    List<Mapping> loaded = new ArrayList<>();
    List<Mapping[]> history = new ArrayList<>();
    Mapping[] visible = new Mapping[ADDRESSES];
    for (int time = 0; time < 30; time++) {
      Mapping old = loaded.isEmpty() ? null : loaded.get(random.nextInt(loaded.size()));
      if (old != null && random.nextBoolean()) {
        builder.unload(1, time, old);
        for (int at = (int) old.start(); at < old.end(); at++) {
          visible[at] =
              visible[at] != null && visible[at].object().equals(old.object()) ? null : visible[at];
        }
      } else {
        int start = random.nextInt(ADDRESSES);
        int end = start + 1 + random.nextInt(ADDRESSES - start);
        boolean isCopy = old != null && random.nextBoolean();
        loaded.add(
            Mapping.ofCode(start, end - start, isCopy ? old.object() : new RawCode(Bytes.EMPTY)));
        builder.load(1, time, loaded.getLast());
        Arrays.fill(visible, start, end, loaded.getLast());
      }
      history.add(visible.clone());
    }

    CodeImage image = builder.build();
    for (int time = 0; time < history.size(); time++) {
      for (int at = 0; at < ADDRESSES; at++) {
        assertThat(image.resolve(1, time, at).mapping()).isEqualTo(history.get(time)[at]);
      }
    }
  }
}
