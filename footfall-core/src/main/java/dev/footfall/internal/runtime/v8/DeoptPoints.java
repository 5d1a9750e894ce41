package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Finds positions in Maglev's code, to which V8 gives no table of them before node 25. Each call
 * and each failing check has an exit for deoptimization, whose position is among the relocations.
 */
final class DeoptPoints {
  private static final int RELOCATIONS_OF_STREAM = 16;

  // Relocations are written from the end backwards, and the exits' are last. Each exit has four,
  // whose modes are consecutive: its character, its inlined call, a reason and its number.
  private static final int EXIT_RECORDS = 21;
  private static final int INLINING = 9;
  private static final int CHARACTER = 15;
  private static final int NUMBER_MODE = 5;
  private static final int CHARACTER_MODE = 20;
  private static final int THREE_MODES = 3 << 2;

  /** An exit is one call. */
  private static final int EXIT_SIZE = 4;

  // The table of safe points, which follows the instructions
  private static final int TABLE_LENGTH = 4;
  private static final int TABLE_FORMAT = 8;
  private static final int TABLE_HEADER = 16;

  private DeoptPoints() {}

  /** By the offset of the last byte of each such call or check. Empty if they cannot be read. */
  static SortedMap<Integer, Long> of(Heap heap, MachineCode code, InstructionDecoder decoder) {
    SortedMap<Integer, Long> points = new TreeMap<>();
    V8Layout layout = heap.layout;
    long stream = code.header.getLong(layout.codeStream);
    long[] exits = positionsOfExits(heap, heap.field(stream, RELOCATIONS_OF_STREAM));
    long data = code.header.getLong(layout.codeData);
    int firstExit = Heap.smallInteger(heap.element(data, layout.firstExitIndex));
    if (exits.length > 0 && addCalls(heap, code, exits, firstExit, points)) {
      addChecks(heap.copy(code.start, firstExit), decoder, exits, points);
      return points;
    }
    return new TreeMap<>();
  }

  private static long[] positionsOfExits(Heap heap, long relocations) {
    ByteBuffer records = ByteBuffer.wrap(heap.bytesOf(relocations));
    LongArrayList reversed = new LongArrayList();
    for (int at = 0; at + EXIT_RECORDS <= records.limit(); at += EXIT_RECORDS) {
      int number = records.getInt(at);
      if (records.get(at + NUMBER_MODE) - records.get(at + CHARACTER_MODE) != THREE_MODES
          || number != records.getInt(0) - reversed.size()) {
        break;
      }
      reversed.add(
          PositionTable.position(records.getInt(at + CHARACTER), records.getInt(at + INLINING)));
      if (number == 0) {
        return reversed.reverse().toArray();
      }
    }
    return new long[0];
  }

  /**
   * An entry has a return address, its exit's number and offset, both plus one, a byte, and a set
   * of registers. Returns whether those numbers and offsets agree, which proves the format.
   */
  private static boolean addCalls(
      Heap heap, MachineCode code, long[] exits, int firstExit, SortedMap<Integer, Long> points) {
    long table = code.start + code.size;
    ByteBuffer header = Heap.fieldsOf(heap.copy(table, TABLE_HEADER));
    int format = header.getInt(TABLE_FORMAT);
    int registersSize = format >> 1 & 7;
    int offsetSize = format >> 4 & 7;
    int numberSize = format >> 7 & 7;
    int entrySize = 2 * offsetSize + numberSize + 1 + registersSize;
    int count = header.getInt(TABLE_LENGTH);
    if ((format & 1) == 0 || count < 0 || count > code.size) {
      return false;
    }
    byte[] entries = heap.copy(table + TABLE_HEADER, count * entrySize);
    for (int at = 0; at < entries.length; at += entrySize) {
      int number = unsigned(entries, at + offsetSize, numberSize) - 1;
      int exit = unsigned(entries, at + offsetSize + numberSize, offsetSize) - 1;
      if (number >= exits.length || (number >= 0 && exit != firstExit + number * EXIT_SIZE)) {
        return false;
      } else if (number >= 0) {
        points.put(unsigned(entries, at, offsetSize) - 1, exits[number]);
      }
    }
    return true;
  }

  /** The exits follow {@code code}. */
  private static void addChecks(
      byte[] code, InstructionDecoder decoder, long[] exits, SortedMap<Integer, Long> points) {
    for (int at = 0; at < code.length; ) {
      Flow flow = decoder.decode(code, at, code.length, at);
      at += flow.isInstruction() ? decoder.length() : 1;
      long beyond = flow == Flow.CONDITIONAL ? decoder.target() - code.length : -1;
      if (beyond >= 0 && beyond < (long) exits.length * EXIT_SIZE && beyond % EXIT_SIZE == 0) {
        points.putIfAbsent(at - 1, exits[(int) beyond / EXIT_SIZE]);
      }
    }
  }

  private static int unsigned(byte[] bytes, int at, int size) {
    int value = 0;
    for (int i = size - 1; i >= 0; i--) {
      value = value << Byte.SIZE | Byte.toUnsignedInt(bytes[at + i]);
    }
    return value;
  }
}
