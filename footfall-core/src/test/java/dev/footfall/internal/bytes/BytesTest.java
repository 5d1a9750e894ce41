package dev.footfall.internal.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteOrder;
import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BytesTest {
  @Property(seed = "1")
  void whatASinkWroteACursorReads(@ForAll long value, @ForAll boolean bigEndian) {
    ByteOrder order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    ByteSink sink =
        new ByteSink(order).uleb128(value).sleb128(value).u16(value).u32(value).u64(value);
    Cursor in = Bytes.of("test", sink.toArray()).withOrder(order).cursor(0);

    assertThat(new long[] {in.uleb128(), in.sleb128(), in.u16(), in.u32(), in.u64()})
        .containsExactly(value, value, value & 0xffff, value & 0xffffffffL, value);
    assertThat(in.hasRemaining()).isFalse();
  }

  @Test
  void readsStraddleTheGigabyteMark(@TempDir Path directory) throws IOException {
    long start = (1L << 30) - 11;
    byte[] words = new ByteSink().u64(1).u64(2).u64(3).toArray();
    Path path = directory.resolve("sparse");
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(start);
      file.write(words);
    }
    Bytes bytes = Bytes.map(path);
    long[] copied = new long[3];
    bytes.copy(start, copied, 0, 3);

    assertThat(copied).containsExactly(1, 2, 3);
    assertThat(bytes.u64(start + 8)).isEqualTo(2);
    assertThat(bytes.toArray(start, 24)).isEqualTo(words);
  }

  @Test
  void anErrorInASliceNamesTheOffsetInTheWholeFile() {
    Bytes slice = Bytes.of("file", new byte[64]).slice(32, 8);

    assertThatThrownBy(() -> slice.u64(4))
        .isInstanceOf(MalformedException.class)
        .hasMessageStartingWith("file: at offset 0x24");
  }

  @Property(seed = "11", tries = 300)
  void aSearchFindsWhatAStringWould(@ForAll @Size(max = 60) byte[] content, @ForAll byte value) {
    Bytes bytes = Bytes.of("content", content);
    String text = new String(content, ISO_8859_1);
    for (int from = 0; from <= content.length; from++) {
      assertThat(bytes.indexOf(value, from, content.length))
          .isEqualTo(text.indexOf(value & 0xff, from));
    }
  }
}
