package dev.footfall.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RadixOrderTest {
  @Property(seed = "1", tries = 200)
  void itAgreesWithAStableSortByUnsignedKey(@ForAll long seed, @ForAll long varyingBits) {
    Random random = new Random(seed);
    long[] keys = random.longs(random.nextInt(300)).map(key -> key & varyingBits).toArray();

    assertThat(RadixOrder.of(keys, keys.length))
        .isEqualTo(
            IntStream.range(0, keys.length)
                .boxed()
                .sorted((a, b) -> Long.compareUnsigned(keys[a], keys[b]))
                .mapToInt(i -> i)
                .toArray());
  }
}
