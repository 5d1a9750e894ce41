package dev.footfall.internal.export.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import java.io.IOException;
import java.io.OutputStream;

/** Encodes one protobuf message, field by field. */
public final class Protobuf {
  private static final int VARINT = 0;
  private static final int LENGTH_DELIMITED = 2;

  private final ByteSink sink = new ByteSink();

  /** Empties the message, so that it can be used again. */
  public Protobuf clear() {
    sink.clear();
    return this;
  }

  public int size() {
    return sink.size();
  }

  public Protobuf varint(int field, long value) {
    tag(field, VARINT).uleb128(value);
    return this;
  }

  public Protobuf string(int field, String value) {
    byte[] bytes = value.getBytes(UTF_8);
    tag(field, LENGTH_DELIMITED).uleb128(bytes.length).bytes(bytes);
    return this;
  }

  public Protobuf message(int field, Protobuf value) {
    tag(field, LENGTH_DELIMITED).uleb128(value.size()).bytes(value.sink);
    return this;
  }

  /** Appends an element of a packed field, which is then added as a {@link #message}. */
  public Protobuf packed(long value) {
    sink.uleb128(value);
    return this;
  }

  /** Writes the fields so far and forgets them, so that a long message need not fit in memory. */
  public void drainTo(OutputStream out) throws IOException {
    sink.writeTo(out);
    sink.clear();
  }

  private ByteSink tag(int field, int wireType) {
    return sink.uleb128((long) field << 3 | wireType);
  }
}
