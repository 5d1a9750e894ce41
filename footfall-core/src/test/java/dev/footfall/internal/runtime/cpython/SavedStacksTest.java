package dev.footfall.internal.runtime.cpython;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.named.SavedMemory;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedStacksTest {
  @ParameterizedTest
  @ValueSource(ints = {9, 10, 11, 12, 13, 14})
  void eachThreadHasItsFramesWithNameFileAndLine(int minor) throws IOException {
    List<String> stacks = SavedStacks.read(SavedMemory.load(SavedStacks.fileOf(minor)));

    // From 3.11 on, a call from Python to Python needs no new call of the evaluator.
    String call = minor < 11 ? " | " : " ";
    String init = minor < 11 ? "__init__" : "Größe.__init__";
    assertThat(stacks)
        .containsExactly(
            ("wait@posed.py:11" + call + "produce@posed.py:15 | " + init + "@posed.py:20 | ")
                + String.join(call, "外@posed.py:25", "外@posed.py:26", "<module>@posed.py:38")
                + " | <module>@<string>:1 |",
            "wait@posed.py:11" + call + "announce@posed.py:34 |");
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 10, 11, 12, 13, 14})
  void damagedMemoryIsReadOrCalledTornAndNothingElse(int minor) throws IOException {
    SavedMemory memory = SavedMemory.load(SavedStacks.fileOf(minor));
    byte[] word = new byte[Long.BYTES];
    long[] used =
        LongStream.of(memory.addresses())
            .filter(address -> memory.read(address, word, 0, 1) == 1 && word[0] != 0)
            .toArray();
    Random random = new Random(minor);
    int torn = 0;
    for (int i = 0; i < 40; i++) {
      long address = used[random.nextInt(used.length)] & -Long.BYTES;
      byte[] before = new byte[Long.BYTES];
      memory.read(address, before, 0, Long.BYTES);
      // Another word of the same memory makes cycles and objects of the wrong type.
      memory.read(used[random.nextInt(used.length)] & -Long.BYTES, word, 0, Long.BYTES);
      memory.write(address, word);
      try {
        SavedStacks.read(memory);
      } catch (StaleException _) {
        torn++;
      }
      memory.write(address, before);
    }
    assertThat(torn).isGreaterThan(5);
  }
}
