package dev.footfall.internal.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GrowingImageTest {
  private static final int PROCESSES = 3;
  private static final int ADDRESSES = 24;

  private record Answer(int pid, long time, long address, long revision, Mapping mapping) {}

  @Test
  void itAnswersAsTheWholeHistoryDoesAndKeepsItsRevisionOnlyWhileAnswersHold() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      GrowingImage growing = new GrowingImage();
      CodeImageBuilder whole = new CodeImageBuilder();
      List<Answer> answers = new ArrayList<>();
      for (long time = 1; time < 40; time++) {
        change(random, time, growing, whole);
        for (int pid = 1; pid <= PROCESSES; pid++) {
          for (long address = 0; address < ADDRESSES; address++) {
            Mapping mapping = growing.image().resolve(pid, time, address).mapping();
            answers.add(new Answer(pid, time, address, growing.revision(pid), mapping));
          }
        }
      }

      CodeImage history = whole.build();
      assertThat(answers)
          .allMatch(
              a -> Objects.equals(history.resolve(a.pid, a.time, a.address).mapping(), a.mapping));
      for (int i = PROCESSES * ADDRESSES; i < answers.size(); i++) {
        Answer before = answers.get(i - PROCESSES * ADDRESSES);
        if (before.mapping != null && before.revision == answers.get(i).revision) {
          assertThat(answers.get(i).mapping).isSameAs(before.mapping);
        }
      }
    }
  }

  @Test
  void whatIsHiddenUnmappedOrOfAnEndedProcessIsLetGo() {
    Mapping kept = code(0, 4);
    Mapping mappedAfterTheLook = code(20, 4);
    GrowingImage image = new GrowingImage();
    image.map(1, 1, code(0, 4));
    image.map(1, 2, kept);
    image.map(1, 3, code(10, 4));
    image.map(2, 4, code(0, 4));
    image.map(1, 6, mappedAfterTheLook);

    image.forget(2);
    image.forgetUnmapped(1, 5, span -> span.start() >= 10);

    List<CodeObject> held = new ArrayList<>();
    image.forEachObject(held::add);
    assertThat(held).containsExactly(kept.object(), mappedAfterTheLook.object());
  }

  private static void change(
      Random random, long time, GrowingImage growing, CodeImageBuilder whole) {
    int pid = 1 + random.nextInt(PROCESSES);
    switch (random.nextInt(10)) {
      case 0 -> {
        growing.exec(pid);
        whole.exec(pid, time);
      }
      case 1 -> {
        growing.fork(1 + pid % PROCESSES, pid);
        whole.fork(1 + pid % PROCESSES, pid, time);
      }
      default -> {
        Mapping mapping = code(random.nextInt(ADDRESSES), 1 + random.nextInt(8));
        growing.map(pid, time, mapping);
        whole.map(pid, time, mapping);
      }
    }
  }

  private static Mapping code(long start, long size) {
    return Mapping.ofCode(start, size, new RawCode(Bytes.EMPTY));
  }
}
