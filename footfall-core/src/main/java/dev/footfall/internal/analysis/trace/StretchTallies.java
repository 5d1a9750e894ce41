package dev.footfall.internal.analysis.trace;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.calls.Stretch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How often each stretch ran under each chain of calls. A tally names the two that last came after
 * it, so most are found with no hashing, and near the one before.
 *
 * <pre>
 * row: | chain and stretch | count | two successors | the chain of the function that it calls |
 * </pre>
 */
final class StretchTallies {
  static final int UNKNOWN = 0;

  private static final int KEY = 0;
  private static final int COUNT = 1;
  private static final int SUCCESSORS = 2;
  private static final int CALLEE = 3;
  private static final int ROW = 4;

  private final LongIntHashMap rowOfKey = new LongIntHashMap();
  private final List<Stretch> stretches = new ArrayList<>();

  /** The first row is no tally's. No chain has the number 0, so no key matches it. */
  private long[] rows = new long[ROW << 10];

  private int latest;
  private @Nullable Stretch latestStretch;

  int size() {
    return stretches.size();
  }

  Stretch stretch(int tally) {
    return stretches.get(tally);
  }

  int chain(int tally) {
    return (int) (rows[ROW * (tally + 1) + KEY] >>> Integer.SIZE);
  }

  long count(int tally) {
    return rows[ROW * (tally + 1) + COUNT];
  }

  boolean countIfKnown(int chain, Stretch stretch) {
    long key = key(chain, stretch);
    long successors = rows[latest + SUCCESSORS];
    int row = (int) successors;
    if (rows[row + KEY] != key) {
      row = (int) (successors >>> Integer.SIZE);
      if (rows[row + KEY] != key && (row = rowOfKey.get(key)) == 0) {
        return false;
      }
      rows[latest + SUCCESSORS] = successors << Integer.SIZE | row;
    }
    rows[row + COUNT]++;
    latest = row;
    latestStretch = stretch;
    return true;
  }

  /** Counts a stretch that has no tally under this chain yet. */
  void add(int chain, Stretch stretch) {
    stretches.add(stretch);
    int row = ROW * size();
    if (row == rows.length) {
      rows = Arrays.copyOf(rows, 2 * row);
    }
    rows[row + KEY] = key(chain, stretch);
    rowOfKey.put(rows[row + KEY], row);
    countIfKnown(chain, stretch);
  }

  /** The chain that a call leads to, if it ends the last stretch and has been noted for that. */
  int calleeChain(int chain, DecodedBlock caller) {
    return endsLatest(chain, caller) ? (int) rows[latest + CALLEE] : UNKNOWN;
  }

  void noteCalleeChain(int chain, DecodedBlock caller, int callee) {
    if (endsLatest(chain, caller)) {
      rows[latest + CALLEE] = callee;
    }
  }

  private boolean endsLatest(int chain, DecodedBlock caller) {
    return latestStretch != null
        && rows[latest + KEY] >>> Integer.SIZE == chain
        && latestStretch.endsIn(caller);
  }

  private static long key(int chain, Stretch stretch) {
    return (long) chain << Integer.SIZE | stretch.number();
  }
}
