package dev.footfall.internal.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteOrder;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CursorTest {
  private static final int SIZE = 6000;

  @Property(seed = "5", tries = 50)
  void readingAheadChangesNoValueAndNoError(@ForAll long seed, @ForAll boolean bigEndian) {
    Random random = new Random(seed);
    byte[] content = new byte[SIZE];
    random.nextBytes(content);
    Bytes bytes =
        Bytes.of("noise", content)
            .withOrder(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    Cursor plain = bytes.cursor(0);
    Cursor ahead = bytes.cursor(0).readingAhead();
    for (int i = 0; i < 2000; i++) {
      int kind = random.nextInt(5);
      assertThat(read(ahead, kind)).isEqualTo(read(plain, kind));
      assertThat(ahead.position()).isEqualTo(plain.position());
      if (random.nextInt(50) == 0) {
        plain.seek(random.nextInt(-2, SIZE + 2));
        ahead.seek(plain.position());
      }
    }
  }

  private static Object read(Cursor in, int kind) {
    try {
      return switch (kind) {
        case 0 -> in.u8();
        case 1 -> in.u32();
        case 2 -> in.uleb128();
        case 3 -> in.sleb128();
        default -> {
          in.skipCString();
          yield in.position();
        }
      };
    } catch (MalformedException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
