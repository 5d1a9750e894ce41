package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.runtime.StaleException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads the objects of a running V8, by their tagged pointers. Nothing here proves that an object
 * is alive: a method throws {@link StaleException} if it is unreadable or not of the expected type.
 */
final class Heap {
  static final int WORD = Long.BYTES;
  static final int NO_TYPE = -1;

  private static final long TAG = 1;
  private static final long TAG_MASK = 7;
  private static final long WEAK_BIT = 2;
  private static final int ADDRESS_BITS = 48;

  private static final int ARRAY_LENGTH = 8;
  private static final int ARRAY_DATA = 16;
  private static final int LARGEST_ARRAY = 16 << 20;

  /** The types below are V8's own, whose maps never move. */
  private static final int FIRST_PROGRAM_TYPE = 1024;

  private static final int MOST_MAPS = 4096;

  final V8Layout layout;
  private final RemoteMemory memory;
  private final LongIntHashMap typesOfMaps = new LongIntHashMap();
  private final byte[] word = new byte[WORD];

  Heap(V8Layout layout, RemoteMemory memory) {
    this.layout = layout;
    this.memory = memory;
  }

  static boolean isPointer(long word) {
    return (word & TAG_MASK) == TAG && word >>> ADDRESS_BITS == 0 && word > TAG_MASK;
  }

  static boolean isSmallInteger(long word) {
    return (int) word == 0;
  }

  static int smallInteger(long word) {
    return (int) (word >> Integer.SIZE);
  }

  /** A field that some versions store as a small integer, and others as 32 plain bits. */
  static int eitherInteger(long word) {
    return isSmallInteger(word) ? smallInteger(word) : (int) word;
  }

  static long tagged(long address) {
    return address + TAG;
  }

  static long strong(long reference) {
    return reference & ~WEAK_BIT;
  }

  static ByteBuffer fieldsOf(byte[] copy) {
    return ByteBuffer.wrap(copy).order(ByteOrder.LITTLE_ENDIAN);
  }

  static void require(boolean plausible) {
    if (!plausible) {
      throw new StaleException("V8 changed its heap while it was read");
    }
  }

  /** An object's first bytes, which are read together. */
  ByteBuffer object(long pointer, int size) {
    return fieldsOf(part(pointer, 0, size));
  }

  /** As {@link #object(long, int)}, of one that must have a type. */
  ByteBuffer object(long pointer, int size, int type) {
    ByteBuffer object = object(pointer, size);
    require(typeOf(object) == type);
    return object;
  }

  long field(long pointer, int offset) {
    return fieldsOf(part(pointer, offset, WORD)).getLong(0);
  }

  /** As {@link #field}, of a word that may well be no object. */
  long fieldOrZero(long pointer, int offset) {
    boolean isRead = isPointer(pointer) && read(pointer - TAG + offset, word, WORD) == WORD;
    return isRead ? fieldsOf(word).getLong(0) : 0;
  }

  /** Whether there is still memory where an object was. */
  boolean isThere(long pointer) {
    return read(pointer - TAG, word, WORD) == WORD;
  }

  /** Returns how many bytes there were. */
  int read(long address, byte[] target, int length) {
    return memory.read(address, target, 0, length);
  }

  byte[] part(long pointer, long offset, int length) {
    require(isPointer(pointer));
    return copy(pointer - TAG + offset, length);
  }

  byte[] copy(long address, int length) {
    require(length >= 0 && length <= LARGEST_ARRAY);
    byte[] copy = new byte[length];
    require(read(address, copy, length) == length);
    return copy;
  }

  /** {@link #NO_TYPE} for a word that is no pointer. */
  int typeOf(long word) {
    return isPointer(word) ? typeOf(object(word, WORD)) : NO_TYPE;
  }

  int typeOf(ByteBuffer object) {
    long map = object.getLong(0);
    int type = typesOfMaps.getOrDefault(map, NO_TYPE);
    if (type == NO_TYPE) {
      ByteBuffer content = object(map, layout.mapType + Short.BYTES);
      type = content.getChar(layout.mapType);
      // Only the map of all maps is its own, which tells a map from whatever else is pointed to.
      require(field(content.getLong(0), 0) == content.getLong(0));
      if (type < FIRST_PROGRAM_TYPE && typesOfMaps.size() < MOST_MAPS) {
        typesOfMaps.put(map, type);
      }
    }
    return type;
  }

  /** The content of an array of bytes, of any of V8's kinds. */
  byte[] bytesOf(long array) {
    return part(array, ARRAY_DATA, lengthOf(array));
  }

  /** As {@link #bytesOf}, for parsing. */
  Bytes byteArray(long array) {
    return Bytes.of("V8's heap", bytesOf(array));
  }

  int lengthOf(long array) {
    return eitherInteger(field(array, ARRAY_LENGTH));
  }

  long element(long array, int index) {
    require(index >= 0 && index < lengthOf(array));
    return field(array, ARRAY_DATA + index * WORD);
  }
}
