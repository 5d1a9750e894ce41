package dev.footfall.internal.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CodeImageTest {
  private static final int PROCESSES = 3;
  private static final int ADDRESSES = 24;

  private static CodeObject code(int... content) {
    byte[] bytes = new byte[content.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) content[i];
    }
    return new RawCode(Bytes.of("code", bytes));
  }

  @Test
  void aReadSpansTheMappingsThatOverlayEachOther() {
    CodeImage image =
        new CodeImageBuilder()
            .map(1, 20, Mapping.ofCode(0x102, 2, code(8, 9)))
            .map(1, 10, Mapping.ofCode(0x100, 6, code(0, 1, 2, 3, 4, 5)))
            .build();
    byte[] read = new byte[8];

    assertThat(image.read(1, 20, 0x100, read, 0, 8)).isEqualTo(6);
    assertThat(read).startsWith(0, 1, 8, 9, 4, 5);
    assertThat(image.read(1, 19, 0x101, read, 0, 3)).isEqualTo(3);
    assertThat(read).startsWith(1, 2, 3);
    assertThat(image.read(1, 9, 0x100, read, 0, 8)).isZero();
  }

  @Test
  void everyProcessSeesTheKernelUpToTheTopOfMemory() {
    Mapping kernel = Mapping.ofCode(0xffffffff81000000L, 1L << 40, code());
    CodeImage image = new CodeImageBuilder().map(CodeImage.KERNEL, 0, kernel).build();

    assertThat(image.resolve(7, 1, 0xfffffffffffff000L).mapping()).isEqualTo(kernel);
    assertThat(image.resolve(7, 1, 0x1000).mapping()).isNull();
  }

  @Test
  void aChildKeepsInheritedJitCodeWhenItsPagesAreReprotected() {
    Mapping function = Mapping.ofCode(0x100, 4, code());
    CodeImage image =
        new CodeImageBuilder()
            .load(1, 1, function)
            .fork(1, 2, 2)
            .unload(1, 3, function)
            .map(2, 4, Mapping.ofCode(0, 0x1000, new AnonymousMemory("//anon")))
            .build();

    assertThat(image.resolve(2, 5, 0x100).mapping()).isEqualTo(function);
    assertThat(image.resolve(1, 5, 0x100).mapping()).isNull();
  }

  @Property(seed = "1", tries = 200)
  void anySpanAgreesWithAByteByByteModel(@ForAll long seed) {
    CodeImageBuilder builder = new CodeImageBuilder();
    List<Mapping[][]> history = randomHistory(new Random(seed), builder);
    CodeImage image = builder.build();

    for (int pid = 0; pid < PROCESSES; pid++) {
      for (int time = 0; time < history.size(); time++) {
        for (int address = 0; address < ADDRESSES; address++) {
          Span span = image.resolve(pid, time, address);
          if (!span.holds(time, address) || !isUniform(span, pid, history)) {
            throw new AssertionError(span + " for " + List.of(pid, time, address));
          }
        }
      }
    }
  }

  private static boolean isUniform(Span span, int pid, List<Mapping[][]> history) {
    for (int time = 0; time < history.size(); time++) {
      for (int address = 0; address < ADDRESSES; address++) {
        if (span.holds(time, address)
            && !java.util.Objects.equals(history.get(time)[pid][address], span.mapping())) {
          return false;
        }
      }
    }
    return true;
  }

  /** Makes one change at each time, and returns what each process then had at each address. */
  private static List<Mapping[][]> randomHistory(Random random, CodeImageBuilder builder) {
    Mapping[][] mapped = new Mapping[PROCESSES][ADDRESSES];
    Mapping[][] generated = new Mapping[PROCESSES][ADDRESSES];
    List<Mapping[][]> history = new ArrayList<>();
    for (int time = 0; time < 20; time++) {
      int pid = random.nextInt(PROCESSES);
      int start = random.nextInt(ADDRESSES);
      int end = start + random.nextInt(ADDRESSES - start + 1);
      Mapping mapping = Mapping.ofCode(start, end - start, code());
      switch (random.nextInt(8)) {
        case 0 -> {
          int parent = (pid + 1) % PROCESSES;
          builder.fork(parent, pid, time);
          mapped[pid] = mapped[parent].clone();
          generated[pid] = generated[parent].clone();
        }
        case 1 -> {
          builder.exec(pid, time);
          mapped[pid] = new Mapping[ADDRESSES];
          generated[pid] = new Mapping[ADDRESSES];
        }
        case 2, 3, 4 -> {
          builder.load(pid, time, mapping);
          Arrays.fill(generated[pid], start, end, mapping);
        }
        default -> {
          builder.map(pid, time, mapping);
          Arrays.fill(mapped[pid], start, end, mapping);
          Arrays.fill(generated[pid], start, end, null);
        }
      }
      Mapping[][] visible = new Mapping[PROCESSES][ADDRESSES];
      for (int p = 0; p < PROCESSES; p++) {
        for (int a = 0; a < ADDRESSES; a++) {
          visible[p][a] = generated[p][a] != null ? generated[p][a] : mapped[p][a];
        }
      }
      history.add(visible);
    }
    return history;
  }
}
