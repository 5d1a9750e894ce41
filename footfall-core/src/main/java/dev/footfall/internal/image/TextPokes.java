package dev.footfall.internal.image;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.TextPokeRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The history of the bytes that a kernel changed in its own code while it was recorded. A change
 * also tells what was there before, so these bytes are known for all time. Immutable.
 */
public final class TextPokes {
  public static final TextPokes NONE = new TextPokes(List.of());

  /** A change and its time. */
  public record Poke(long moment, TextPokeRecord change) {}

  private static final int LINE = 32;

  /** A row of bytes at some time, of which those with a bit in {@code known} were ever poked. */
  private static final class Line {
    final byte[] bytes = new byte[LINE];
    int known;

    Line copy() {
      Line copy = new Line();
      System.arraycopy(bytes, 0, copy.bytes, 0, LINE);
      copy.known = known;
      return copy;
    }

    boolean knows(long address) {
      return (known >>> column(address) & 1) != 0;
    }

    void set(long address, int value) {
      bytes[column(address)] = (byte) value;
      known |= 1 << column(address);
    }
  }

  /** For each line, its states by the time at which they began. */
  private final LongObjectHashMap<NavigableMap<Long, Line>> lines = new LongObjectHashMap<>();

  private final long[] moments;

  public TextPokes(List<Poke> unordered) {
    List<Poke> pokes = new ArrayList<>(unordered);
    pokes.sort((a, b) -> Long.compare(a.moment, b.moment));
    moments = new long[pokes.size()];
    for (Poke poke : pokes.reversed()) {
      Bytes before = poke.change.before();
      for (int i = 0; i < before.size(); i++) {
        long address = poke.change.address() + i;
        lineToChange(CodeImage.ALWAYS, address).set(address, before.u8(i));
      }
    }
    for (int index = 0; index < moments.length; index++) {
      Poke poke = pokes.get(index);
      moments[index] = poke.moment;
      Bytes after = poke.change.after();
      for (int i = 0; i < after.size(); i++) {
        long address = poke.change.address() + i;
        lineToChange(poke.moment, address).set(address, after.u8(i));
      }
    }
  }

  /**
   * Lays what is known for a moment over the code that was read from {@code address}.
   *
   * @param present how many bytes were read
   * @param wanted how many were asked for
   * @return how many there are now
   */
  public int apply(long moment, long address, byte[] code, int at, int present, int wanted) {
    int count = present;
    for (int i = 0; i < wanted && i <= count && !lines.isEmpty(); i++) {
      Line line = lineAt(moment, address + i);
      if (line != null && line.knows(address + i)) {
        code[at + i] = line.bytes[column(address + i)];
        count = Math.max(count, i + 1);
      }
    }
    return count;
  }

  /** Whether the byte at an address is known from the changes. */
  public boolean knows(long moment, long address) {
    Line line = lineAt(moment, address);
    return line != null && line.knows(address);
  }

  /** The addresses around one, and the times around a moment, in which no byte changes. */
  public Span steadyAround(long moment, long address) {
    long start = address - column(address);
    NavigableMap<Long, Line> states = lines.get(start);
    Long until = states == null ? null : states.higherKey(moment);
    long from = states == null ? CodeImage.ALWAYS : Objects.requireNonNull(states.floorKey(moment));
    return new Span(null, start, start + LINE, from, until == null ? Long.MAX_VALUE : until);
  }

  long[] moments() {
    return moments;
  }

  private @Nullable Line lineAt(long moment, long address) {
    NavigableMap<Long, Line> states = lines.get(address - column(address));
    return states == null ? null : Objects.requireNonNull(states.floorEntry(moment)).getValue();
  }

  /** No moment is earlier than the one before. */
  private Line lineToChange(long moment, long address) {
    long start = address - column(address);
    NavigableMap<Long, Line> states = lines.get(start);
    if (states == null) {
      states = new TreeMap<>();
      states.put(CodeImage.ALWAYS, new Line());
      lines.put(start, states);
    }
    Line latest = Objects.requireNonNull(states.lastEntry()).getValue();
    return states.computeIfAbsent(moment, _ -> latest.copy());
  }

  private static int column(long address) {
    return (int) address & (LINE - 1);
  }
}
