package dev.footfall.internal.symbols;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.model.RangeIndex;
import org.jspecify.annotations.Nullable;

/**
 * The kernel's symbol list, with lines such as {@code ffffffffc0a01000 t name [module]}. It has
 * some hundred thousand of them, so a name is read only when its address is asked for.
 */
public final class Kallsyms {
  /** How far the last function may reach, since no symbol ends it. */
  private static final long LAST_FUNCTION_SIZE = 4096;

  private static final String FUNCTION_TYPES = "tTwW";

  /**
   * A function.
   *
   * @param module null for the kernel proper
   */
  public record Entry(Symbol symbol, @Nullable String module) {}

  private final Bytes text;
  private final long[] addresses;
  private final long[] typeOffsets;
  private final long[] lineEnds;
  private long anchorAddress;

  /** Reads a list, and notes where the symbol {@code anchor} is. */
  public Kallsyms(Bytes content, String anchor) {
    Lines lines = new Lines(content);
    text = lines.bytes();
    LongArrayList found = new LongArrayList();
    LongArrayList places = new LongArrayList();
    while (lines.next()) {
      readLine(lines, anchor, found, places);
    }
    int[] order = RangeIndex.ascending(found);
    addresses = new long[order.length];
    typeOffsets = new long[order.length];
    lineEnds = new long[order.length];
    for (int i = 0; i < order.length; i++) {
      addresses[i] = found.buffer[order[i]];
      typeOffsets[i] = places.buffer[2 * order[i]];
      lineEnds[i] = places.buffer[2 * order[i] + 1];
    }
  }

  /** True where {@code kptr_restrict} turned every address into 0. */
  public boolean isEmpty() {
    return addresses.length == 0;
  }

  /** 0 if the anchor is not in the list. */
  public long anchorAddress() {
    return anchorAddress;
  }

  /** Of several names for one address the last is taken, as perf does. */
  public @Nullable Entry functionAt(long address) {
    int last = RangeIndex.floor(addresses, 0, addresses.length, address);
    for (int i = last; i >= 0 && addresses[i] == addresses[last]; i--) {
      long size =
          last + 1 < addresses.length ? addresses[last + 1] - addresses[i] : LAST_FUNCTION_SIZE;
      if (FUNCTION_TYPES.indexOf(text.u8(typeOffsets[i])) >= 0
          && Long.compareUnsigned(address - addresses[i], size) < 0) {
        return entry(i, size);
      }
    }
    return null;
  }

  private void readLine(Lines line, String anchor, LongArrayList found, LongArrayList places) {
    long address = line.hex();
    if (!line.failed() && address != 0 && line.skipSpace() && line.end() - line.position() > 2) {
      found.add(address);
      places.add(line.position(), line.end());
      line.seek(line.position() + 1);
      if (anchorAddress == 0 && line.skipSpace() && line.skip(anchor) && !line.hasRemaining()) {
        anchorAddress = address;
      }
    }
  }

  private Entry entry(int index, long size) {
    long start = typeOffsets[index] + 1;
    String rest = text.string(start, lineEnds[index] - start).strip();
    int bracket = rest.endsWith("]") ? rest.lastIndexOf('[') : -1;
    String name = bracket < 0 ? rest : rest.substring(0, bracket).strip();
    return new Entry(
        new Symbol(name, addresses[index], size),
        bracket < 0 ? null : rest.substring(bracket + 1, rest.length() - 1));
  }
}
