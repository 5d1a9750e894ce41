package dev.footfall.internal.export.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.export.encoding.Protobuf;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PerfettoWriterTest {
  @Property(seed = "6", tries = 300)
  void eventsEncodedInPlaceEqualThoseOfTheGeneralEncoder(
      @ForAll long bits,
      @ForAll @IntRange(max = 63) int shift,
      @ForAll @IntRange int track,
      @ForAll @IntRange int name)
      throws IOException {
    long time = (bits | Long.MIN_VALUE) >>> shift;
    ByteArrayOutputStream actual = new ByteArrayOutputStream();
    PerfettoWriter writer = new PerfettoWriter(actual);
    actual.reset();
    writer.begin(track, time, name);
    writer.end(track, time);
    writer.flush();

    Protobuf begin = new Protobuf().varint(10, name + 1L).varint(9, 1).varint(11, track + 1L);
    Protobuf end = new Protobuf().varint(9, 2).varint(11, track + 1L);
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    new Protobuf()
        .message(1, packetAt(time).varint(13, 2).message(11, begin))
        .message(1, packetAt(time).message(11, end))
        .drainTo(expected);
    assertThat(actual.toByteArray()).isEqualTo(expected.toByteArray());
  }

  private static Protobuf packetAt(long time) {
    return new Protobuf().varint(8, time).varint(10, 1);
  }
}
