package dev.footfall.internal.runtime.go;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code .gopclntab}. Damage is a {@code MalformedException}. Thread-safe.
 *
 * <pre>
 * header | names | each unit's files | paths | values by pc | index, then the functions
 * </pre>
 */
final class PcTables {
  /** What a table of values says of an instruction that it does not cover. */
  static final int NO_VALUE = -1;

  // The header has 8 bytes, and then these words.
  private static final int COUNT = 0;
  private static final int NAMES = 3;
  private static final int UNITS = 4;
  private static final int PATHS = 5;
  private static final int VALUES = 6;
  private static final int FUNCTIONS = 7;
  private static final int HEADER_WORDS = 8;
  private static final int QUANTUM = 6;
  private static final int WORD_SIZE = 7;

  private static final int INDEX_ENTRY_SIZE = 8;
  private static final int LONGEST_PATH = 4096;

  final TableLayout layout;
  final int count;

  /** The address from which the functions' entries count. */
  final long text;

  private final long longestText;
  private final int quantum;
  private final Bytes names;
  private final Bytes units;
  private final Bytes paths;
  private final Bytes values;
  private final Bytes functions;

  /** {@code longestText} is how far behind {@code text} the functions can reach. */
  PcTables(Bytes table, long text, long longestText) {
    TableLayout known = TableLayout.withMagic(table.i32(0));
    if (known == null) {
      throw table.malformed(0, "no function table");
    }
    layout = known;
    this.text = text;
    this.longestText = longestText;
    quantum = table.u8(QUANTUM);
    names = part(table, NAMES);
    units = part(table, UNITS);
    paths = part(table, PATHS);
    values = part(table, VALUES);
    long start = headerWord(table, FUNCTIONS);
    functions = table.slice(start, table.size() - start);
    count = functions.cursor(0).count(headerWord(table, COUNT), INDEX_ENTRY_SIZE);
  }

  static boolean isHeader(Bytes table, int wordSize, long namesOffset) {
    return table.contains(0, Long.BYTES + (long) HEADER_WORDS * wordSize)
        && TableLayout.withMagic(table.i32(0)) != null
        && table.u8(QUANTUM) != 0
        && table.u8(WORD_SIZE) == wordSize
        && headerWord(table, NAMES) == namesOffset;
  }

  private static long headerWord(Bytes table, int index) {
    int size = table.u8(WORD_SIZE);
    return ModuleData.word(table, Long.BYTES + (long) index * size, size);
  }

  private static Bytes part(Bytes table, int index) {
    long start = headerWord(table, index);
    return table.slice(start, headerWord(table, index + 1) - start);
  }

  /** At {@link #count}, the end of the last function. */
  long entryOf(int index) {
    return text + functions.u32((long) index * INDEX_ENTRY_SIZE);
  }

  GoFunction function(int index) {
    long at = functions.u32((long) index * INDEX_ENTRY_SIZE + Integer.BYTES);
    long entry = entryOf(index);
    long end = entryOf(index + 1);
    if (end - entry < 0 || end - text > longestText) {
      throw functions.malformed(at, "a function overlaps another, or lies outside the file");
    }
    return new GoFunction(this, functions.slice(at, functions.size() - at), entry, end - entry);
  }

  /** The last function that starts at or before an address, which may lie in its padding. */
  @Nullable GoFunction functionBefore(long address) {
    if (count == 0 || address < entryOf(0) || address >= entryOf(count)) {
      return null;
    }
    int low = 0;
    int high = count;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (entryOf(middle) <= address) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return function(low);
  }

  String name(long offset) {
    return names.cString(offset);
  }

  boolean startsName(long offset) {
    return offset > 0 && offset < names.size() && names.u8(offset - 1) == 0;
  }

  @Nullable String path(long unit, int file) {
    int offset = file < 0 ? -1 : units.i32((unit + file) * Integer.BYTES);
    return offset == -1
        ? null
        : paths.paddedString(offset, Math.min(LONGEST_PATH, paths.size() - offset));
  }

  /** The value at {@code offset} bytes into a function. Table 0 is an absent one. */
  int valueAt(long table, long offset) {
    for (Runs runs = new Runs(table, offset + 1); runs.next(); ) {
      if (offset < runs.end) {
        return runs.value;
      }
    }
    return NO_VALUE;
  }

  /** How many bytes of its function a table covers. */
  long lengthOf(long table, long room) {
    Runs runs = new Runs(table, room);
    while (runs.next()) {
      // Only the last run's end is wanted.
    }
    return runs.end;
  }

  int greatestValue(long table, long room) {
    int greatest = NO_VALUE;
    for (Runs runs = new Runs(table, room); runs.next(); ) {
      greatest = Math.max(greatest, runs.value);
    }
    return greatest;
  }

  /** Each run is a change of the value, in zigzag form, and a number of instructions. */
  private final class Runs {
    private final @Nullable Cursor cursor;
    private int value = NO_VALUE;
    private long end;

    /** Functions may share a table, so each reads no more runs than it has bytes. */
    private long left;

    Runs(long table, long bytes) {
      left = bytes + 1;
      cursor = table == 0 ? null : values.cursor(table);
    }

    boolean next() {
      if (cursor == null || left-- <= 0) {
        return false;
      }
      int change = (int) cursor.uleb128();
      if (change == 0 && end > 0) {
        return false;
      }
      value += (change >>> 1) ^ -(change & 1);
      end += (cursor.uleb128() & Integer.MAX_VALUE) * quantum;
      return true;
    }
  }
}
