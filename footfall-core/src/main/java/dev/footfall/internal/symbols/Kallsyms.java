package dev.footfall.internal.symbols;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The kernel's symbol list, with lines such as {@code ffffffffc0a01000 t name [module]}. It has
 * some hundred thousand of them and most runs need a few, so only the addresses are read at first,
 * and straight from an array.
 */
public final class Kallsyms {
  /** How far the last function may reach, since no symbol ends it. */
  private static final long LAST_FUNCTION_SIZE = 4096;

  private static final String FUNCTION_TYPES = "tTwW";
  private static final int USUAL_LINE_LENGTH = 36;

  /** The value of each byte as a hexadecimal digit, or -1. */
  private static final byte[] DIGITS = new byte[256];

  static {
    for (int i = 0; i < DIGITS.length; i++) {
      DIGITS[i] = (byte) (HexFormat.isHexDigit(i) ? HexFormat.fromHexDigit(i) : -1);
    }
  }

  /**
   * A function.
   *
   * @param module null for the kernel proper
   */
  public record Entry(Symbol symbol, @Nullable String module) {}

  private final byte[] text;
  private final long[] addresses;
  private final int[] typeOffsets;
  private long anchorAddress;

  /** Reads a list, and notes where the symbol {@code anchor} is. */
  public Kallsyms(Bytes content, String anchor) {
    Bytes utf8 = new Lines(content).bytes();
    text = utf8.toArray(0, utf8.size());
    LongArrayList found = new LongArrayList(text.length / USUAL_LINE_LENGTH);
    IntArrayList offsets = new IntArrayList(text.length / USUAL_LINE_LENGTH);
    for (int at = 0; at < text.length; ) {
      at = readLine(at, found, offsets);
    }
    int[] order = RangeIndex.ascending(found);
    addresses = new long[order.length];
    typeOffsets = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      addresses[i] = found.buffer[order[i]];
      typeOffsets[i] = offsets.buffer[order[i]];
    }
    for (int i = 0; i < order.length && anchorAddress == 0 && !anchor.isEmpty(); i++) {
      anchorAddress = entry(i, 0).symbol().name().equals(anchor) ? addresses[i] : 0;
    }
  }

  Bytes text() {
    return Bytes.of("kallsyms", text);
  }

  /** True where {@code kptr_restrict} turned every address into 0. */
  public boolean isEmpty() {
    return addresses.length == 0;
  }

  /** 0 if it is empty. */
  long lowestAddress() {
    return isEmpty() ? 0 : addresses[0];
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
      if (FUNCTION_TYPES.indexOf(text[typeOffsets[i]]) >= 0
          && Long.compareUnsigned(address - addresses[i], size) < 0) {
        return entry(i, size);
      }
    }
    return null;
  }

  /** Under every name, and without those at the last address, whose size is not known. */
  public void forEachFunction(Consumer<Symbol> action) {
    long size = 0;
    for (int i = addresses.length - 2; i >= 0; i--) {
      size = addresses[i] == addresses[i + 1] ? size : addresses[i + 1] - addresses[i];
      if (size != 0 && FUNCTION_TYPES.indexOf(text[typeOffsets[i]]) >= 0) {
        action.accept(entry(i, size).symbol());
      }
    }
  }

  /** Each reaches to the next symbol, but no further than {@code largest} bytes. */
  public void forEachFunctionOf(String module, long largest, Consumer<Symbol> action) {
    for (int i = 0; i < addresses.length; i++) {
      if (text[lineEnd(typeOffsets[i]) - 1] == ']') {
        long room = i + 1 < addresses.length ? addresses[i + 1] - addresses[i] : largest;
        Entry function = entry(i, Math.min(room, largest));
        if (module.equals(function.module())) {
          action.accept(function.symbol());
        }
      }
    }
  }

  /** Each stretch of addresses that one module's functions fill, under that module's name. */
  public List<Symbol> moduleTexts() {
    List<Symbol> texts = new ArrayList<>();
    String current = null;
    for (int i = 0; i < addresses.length; i++) {
      boolean inModule = text[lineEnd(typeOffsets[i]) - 1] == ']';
      Entry function = inModule ? functionAt(addresses[i]) : null;
      String module = function == null ? null : function.module();
      if (function != null && module != null) {
        long start = module.equals(current) ? texts.removeLast().address() : addresses[i];
        texts.add(new Symbol(module, start, addresses[i] + function.symbol().size() - start));
      }
      current = module;
    }
    return texts;
  }

  /** Notes a line's address, if it has one, and returns where the next line starts. */
  private int readLine(int start, LongArrayList found, IntArrayList offsets) {
    byte[] text = this.text;
    int at = start;
    while (at < text.length && text[at] <= ' ') { // also a byte-order mark, which is negative
      at++;
    }
    long address = 0;
    for (int digit; at < text.length && (digit = DIGITS[text[at] & 0xff]) >= 0; at++) {
      address = address << 4 | digit;
    }
    int type = at;
    while (type < text.length && (text[type] == ' ' || text[type] == '\t')) {
      type++;
    }
    int end = lineEnd(type);
    if (address != 0 && type > at && end - type > 2 && text[type + 1] <= ' ') {
      found.add(address);
      offsets.add(type);
    }
    return end + 1;
  }

  private int lineEnd(int from) {
    byte[] text = this.text;
    for (int end = from; end < text.length; end++) {
      if (text[end] <= '\r' && (text[end] == '\n' || text[end] == '\r')) {
        return end;
      }
    }
    return Math.max(from, text.length);
  }

  private Entry entry(int index, long size) {
    int start = typeOffsets[index] + 1;
    String rest = new String(text, start, lineEnd(start) - start, UTF_8).strip();
    int bracket = rest.endsWith("]") ? rest.lastIndexOf('[') : -1;
    String name = bracket < 0 ? rest : rest.substring(0, bracket).strip();
    return new Entry(
        new Symbol(name, addresses[index], size),
        bracket < 0 ? null : rest.substring(bracket + 1, rest.length() - 1));
  }
}
