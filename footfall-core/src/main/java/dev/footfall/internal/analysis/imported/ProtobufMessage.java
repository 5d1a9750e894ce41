package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import java.util.ArrayList;
import java.util.List;

/** The fields of a protobuf message, read on request. */
record ProtobufMessage(Bytes bytes) {
  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;
  private static final int LENGTH_DELIMITED = 2;
  private static final int FIXED_32 = 5;

  /** A field's number, or 0 if it is absent. */
  long number(int field) {
    LongArrayList values = numbers(field);
    return values.isEmpty() ? 0 : values.get(values.size() - 1);
  }

  /** A repeated field's numbers, packed or not. */
  LongArrayList numbers(int field) {
    LongArrayList values = new LongArrayList();
    for (Bytes run : values(field)) {
      for (Cursor in = run.cursor(0); in.hasRemaining(); ) {
        values.add(in.uleb128());
      }
    }
    return values;
  }

  List<ProtobufMessage> messages(int field) {
    return values(field).stream().map(ProtobufMessage::new).toList();
  }

  /** The encoded value of each occurrence of a field. */
  List<Bytes> values(int field) {
    List<Bytes> values = new ArrayList<>();
    for (Cursor in = bytes.cursor(0); in.hasRemaining(); ) {
      long tag = in.uleb128();
      long length = lengthOfValue(in, (int) tag & 7);
      if (tag >>> 3 == field) {
        values.add(in.slice(length));
      } else {
        in.skip(length);
      }
    }
    return values;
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
