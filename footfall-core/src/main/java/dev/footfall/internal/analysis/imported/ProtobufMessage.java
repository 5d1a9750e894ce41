package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import java.util.function.Consumer;

/** The fields of a protobuf message, read on request. Each request goes over all of them. */
record ProtobufMessage(Bytes bytes) {
  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;
  private static final int LENGTH_DELIMITED = 2;
  private static final int FIXED_32 = 5;

  /** A field's number, or 0 if it is absent. */
  long number(int field) {
    long[] last = {0};
    forEachValue(field, value -> last[0] = value.size() == 0 ? 0 : value.cursor(0).uleb128());
    return last[0];
  }

  /** A repeated field's numbers, packed or not. It stops once there are more than {@code most}. */
  LongArrayList numbers(int field, int most) {
    LongArrayList values = new LongArrayList();
    forEachValue(
        field,
        run -> {
          for (Cursor in = run.cursor(0); in.hasRemaining() && values.size() <= most; ) {
            values.add(in.uleb128());
          }
        });
    return values;
  }

  void forEachMessage(int field, Consumer<ProtobufMessage> action) {
    forEachValue(field, value -> action.accept(new ProtobufMessage(value)));
  }

  /** Visits the encoded value of each occurrence of a field. */
  void forEachValue(int field, Consumer<Bytes> action) {
    for (Cursor in = bytes.cursor(0); in.hasRemaining(); ) {
      long tag = in.uleb128();
      long length = lengthOfValue(in, (int) tag & 7);
      if (tag >>> 3 == field) {
        action.accept(in.slice(length));
      } else {
        in.skip(length);
      }
    }
  }

  MalformedException malformed(String problem) {
    return bytes.malformed(0, problem);
  }

  private long lengthOfValue(Cursor in, int wireType) {
    return switch (wireType) {
      case VARINT -> {
        Cursor ahead = bytes.cursor(in.position());
        ahead.uleb128();
        yield ahead.position() - in.position();
      }
      case FIXED_64 -> Long.BYTES;
      case LENGTH_DELIMITED -> in.uleb128();
      case FIXED_32 -> Integer.BYTES;
      default -> throw in.malformed("a protobuf field has the unknown wire type " + wireType);
    };
  }
}
