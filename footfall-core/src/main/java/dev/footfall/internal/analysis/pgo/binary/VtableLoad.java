package dev.footfall.internal.analysis.pgo.binary;

import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.List;

/** An instruction read from the virtual table with this symbol, {@code count} times. */
public record VtableLoad(long instruction, String vtable, long count) {
  private static final String VTABLE_PREFIX = "_ZTV";

  /** Picks them out of all loads, in the order of their instructions. */
  public static List<VtableLoad> among(PairCounts loads, Binary binary) {
    List<VtableLoad> found = new ArrayList<>();
    for (PairCounts.Entry load : loads.sorted()) {
      Symbol data = binary.dataAt(load.second());
      if (data != null && data.name().startsWith(VTABLE_PREFIX)) {
        found.add(new VtableLoad(load.first(), data.name(), load.count()));
      }
    }
    return found;
  }
}
