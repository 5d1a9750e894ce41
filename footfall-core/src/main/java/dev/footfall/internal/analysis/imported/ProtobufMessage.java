package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;

/** Goes over the fields of a protobuf message, one by one. Not thread-safe. */
final class ProtobufMessage {
  private static final int VARINT = 0;
  private static final int FIXED_64 = 1;
  private static final int LENGTH_DELIMITED = 2;
  private static final int FIXED_32 = 5;

  /** It is shared with the messages inside, so each read says where it starts. */
  private final Cursor in;

  private final long start;
  private final long end;

  // The current field: its number, where its value starts and ends, and that value if a varint.
  private int field;
  private long valueStart;
  private long valueEnd;
  private boolean isVarint;
  private long varint;

  ProtobufMessage(Bytes bytes) {
    this(bytes.cursor(0).readingAhead(), 0, bytes.size());
  }

  private ProtobufMessage(Cursor in, long start, long end) {
    this.in = in;
    this.start = start;
    this.end = end;
    valueEnd = start;
  }

  /** Moves to the next field. False after the last. */
  boolean next() {
    if (valueEnd == end) {
      return false;
    }
    in.seek(valueEnd);
    long tag = in.uleb128();
    int wireType = (int) tag & 7;
    field = (int) Math.min(tag >>> 3, Integer.MAX_VALUE);
    isVarint = wireType == VARINT;
    long length = isVarint ? 0 : lengthOfValue(wireType);
    valueStart = in.position();
    varint = isVarint ? in.uleb128() : 0;
    valueEnd = in.position() + length;
    if (length < 0 || length > end - in.position()) {
      throw in.malformed(
          "the data ends before the " + Long.toUnsignedString(length) + " bytes needed here");
    }
    return true;
  }

  int field() {
    return field;
  }

  /** Where the next field starts. */
  long position() {
    return valueEnd;
  }

  /** The fields between two {@link #position}s. */
  ProtobufMessage part(long from, long to) {
    return new ProtobufMessage(in, from, to);
  }

  long number() {
    if (isVarint || valueStart == valueEnd) {
      return varint;
    }
    in.seek(valueStart);
    return in.uleb128();
  }

  /** Adds a repeated field's numbers, packed or not, until there are more than {@code most}. */
  void addNumbersTo(LongArrayList values, int most) {
    for (in.seek(valueStart); in.position() < valueEnd && values.size() <= most; ) {
      values.add(in.uleb128());
    }
    if (in.position() > valueEnd) {
      throw in.bytes().malformed(valueEnd, "a list of numbers ends inside one");
    }
  }

  /** It is cut after {@code most} bytes. */
  String text(int most) {
    return valueStart == valueEnd
        ? ""
        : in.bytes().string(valueStart, Math.min(most, valueEnd - valueStart));
  }

  ProtobufMessage message() {
    return part(valueStart, valueEnd);
  }

  /** Reads the rest, and keeps each field's number at its index. Higher fields are left out. */
  long[] numbers(int lastField) {
    long[] numbers = new long[lastField + 1];
    while (next()) {
      if (field <= lastField) {
        numbers[field] = number();
      }
    }
    return numbers;
  }

  MalformedException malformed(String problem) {
    return in.bytes().malformed(start, problem);
  }

  private long lengthOfValue(int wireType) {
    return switch (wireType) {
      case FIXED_64 -> Long.BYTES;
      case LENGTH_DELIMITED -> in.uleb128();
      case FIXED_32 -> Integer.BYTES;
      default -> throw in.malformed("a protobuf field has the unknown wire type " + wireType);
    };
  }
}
