package dev.footfall.internal.elf;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the code of a binary that BOLT rewrote lay before, as {@code llvm-bolt --enable-bat} of
 * version 19 or later notes it. It lists the functions' hot fragments, and then the cold ones.
 */
public final class BoltAddressTable {
  private static final String SECTION = ".note.bolt_bat";
  private static final int SMALLEST_FRAGMENT = 4;

  private final LongObjectHashMap<Fragment> fragments = new LongObjectHashMap<>();
  private final LongArrayList functions = new LongArrayList();

  /** Every address is stored as its distance from the one before. */
  private long address;

  /** A stretch of one function's new code, with a mark at each block and each branch. */
  public static final class Fragment {
    private final long function;
    private final long[] addresses;

    /** Twice the old offset in the function, plus 1 for a branch. */
    private final long[] origins;

    private Fragment(long function, int marks) {
      this.function = function;
      addresses = new long[marks];
      origins = new long[marks];
    }

    /** The new address of the function that it belongs to. */
    public long function() {
      return function;
    }

    /** The old offset of an instruction. BOLT may have changed those before it in its block. */
    public long oldOffset(long newAddress) {
      int mark = markAt(newAddress);
      return mark < 0 ? 0 : (origins[mark] >>> 1) + newAddress - addresses[mark];
    }

    /** The old offset of a branch, or of its block if BOLT added the branch. */
    public long oldOffsetOfBranch(long newAddress) {
      int mark = markAt(newAddress);
      return mark < 0 ? 0 : origins[mark] >>> 1;
    }

    /** The new addresses of the blocks that a straight run passes through. */
    public long[] blocks(long first, long last) {
      int from = Math.max(0, markAt(first));
      while (from > 0 && isBranch(from)) {
        from--;
      }
      LongArrayList starts = new LongArrayList();
      for (int mark = from, end = markAt(last); mark <= end; mark++) {
        // Blocks that BOLT emptied share an address with the next one.
        if (!isBranch(mark) && (mark == end || addresses[mark + 1] != addresses[mark])) {
          starts.add(addresses[mark]);
        }
      }
      return starts.toArray();
    }

    private boolean isBranch(int mark) {
      return (origins[mark] & 1) != 0;
    }

    private int markAt(long newAddress) {
      int mark = RangeIndex.floor(addresses, 0, addresses.length, newAddress);
      while (mark >= 0 && mark + 1 < addresses.length && addresses[mark + 1] == addresses[mark]) {
        mark++;
      }
      return mark;
    }
  }

  /** Reads the description of the note. */
  public BoltAddressTable(Bytes table) {
    Cursor in = table.cursor(0);
    for (int left = in.count(in.uleb128(), SMALLEST_FRAGMENT); left > 0; left--) {
      readHot(in);
    }
    long index = 0;
    for (int left = in.count(in.uleb128(), SMALLEST_FRAGMENT); left > 0; left--) {
      address += in.uleb128();
      index += in.uleb128();
      if (index < 0 || index >= functions.size()) {
        throw in.malformed("a cold fragment belongs to function " + index + ", which is missing");
      }
      readMarks(in, functions.get((int) index), in.uleb128());
    }
    if (in.hasRemaining()) {
      throw in.malformed("BOLT's address table goes on after its last fragment");
    }
  }

  /** Whether BOLT wrote the file. */
  public static boolean isRewritten(ElfFile file) {
    return file.section(".note.bolt_info") != null || file.section(".bolt.org.text") != null;
  }

  /** Null if the file has none. */
  public static @Nullable BoltAddressTable of(ElfFile file) {
    List<Note> notes = new ArrayList<>();
    Note.readAll(file.content(SECTION), Integer.BYTES, notes);
    return notes.isEmpty() ? null : new BoltAddressTable(notes.getFirst().description());
  }

  /** The fragment that starts at an address. Null for a function that BOLT left as it was. */
  public @Nullable Fragment fragmentAt(long start) {
    return fragments.get(start);
  }

  private void readHot(Cursor in) {
    address += in.uleb128();
    functions.add(address);
    in.skip(Long.BYTES); // the function's hash
    in.uleb128(); // how many blocks it had
    int secondaryEntries = in.count(in.uleb128(), 1);
    readMarks(in, address, 0);
    for (int i = 0; i < secondaryEntries; i++) {
      in.uleb128();
    }
  }

  /** The first marks may have kept their distance from {@code oldStart}, and store only a bit. */
  private void readMarks(Cursor in, long function, long oldStart) {
    long start = address;
    Fragment fragment = new Fragment(function, in.count(in.uleb128(), 1));
    long unmoved = in.uleb128();
    if (unmoved < 0 || unmoved > fragment.addresses.length) {
      throw in.malformed("a fragment has " + unmoved + " unmoved marks, more than it has in all");
    }
    Bytes branchBits = in.slice(Math.ceilDiv(unmoved, Byte.SIZE));
    long origin = 0;
    for (int i = 0; i < fragment.addresses.length; i++) {
      address += in.uleb128();
      origin =
          i < unmoved
              ? (oldStart + address - start) << 1
                  | ((branchBits.u8(i / Byte.SIZE) >> (i % Byte.SIZE)) & 1)
              : origin + in.sleb128();
      fragment.addresses[i] = address;
      fragment.origins[i] = origin;
      if (!fragment.isBranch(i)) {
        in.skip(Long.BYTES); // the block's hash
        in.uleb128(); // its number
      }
    }
    fragments.put(start, fragment);
  }
}
