package dev.footfall.internal.image;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Resolves (process, time, address) to (code object, offset). One from a {@link CodeImageBuilder}
 * holds the whole history, so it is immutable and thread-safe, and questions may come in any order.
 * That of a {@link GrowingImage} holds only the present.
 */
public final class CodeImage {
  /** The process whose mappings every process sees. */
  public static final int KERNEL = -1;

  /** A time before all others, for code that was always there. */
  public static final long ALWAYS = Long.MIN_VALUE;

  private final IntObjectHashMap<List<AddressSpace>> spacesByPid;
  private final List<Mapping> mappings;

  private final TextPokes pokes;

  /** When anything changed, in order and each once. */
  private final long[] changes;

  CodeImage(IntObjectHashMap<List<AddressSpace>> spacesByPid, List<Mapping> mappings) {
    this(spacesByPid, mappings, TextPokes.NONE, new long[0]);
  }

  CodeImage(
      IntObjectHashMap<List<AddressSpace>> spacesByPid,
      List<Mapping> mappings,
      TextPokes pokes,
      long[] changes) {
    this.pokes = pokes;
    this.changes = changes;
    this.spacesByPid = spacesByPid;
    this.mappings = mappings;
  }

  /** What the process, or else the kernel, had at an address. A change at {@code time} counts. */
  public Span resolve(int pid, long time, long address) {
    Bounds bounds = new Bounds();
    Mapping mapping = find(pid, time, address, bounds);
    Span span = bounds.toSpan(mapping);
    if (mapping != null || pid == KERNEL) {
      return span;
    }
    bounds = new Bounds();
    bounds.narrowAddresses(span.start(), span.end());
    bounds.narrowTimes(span.from(), span.until());
    return bounds.toSpan(find(KERNEL, time, address, bounds));
  }

  /** Copies bytes, across as many pieces as it takes, and returns how many were there. */
  public int read(int pid, long time, long address, byte[] target, int at, int length) {
    int done = 0;
    while (done < length) {
      long next = address + done;
      Span span = resolve(pid, time, next);
      Mapping mapping = span.mapping();
      if (mapping == null) {
        break;
      }
      long available = span.end() - next;
      int wanted = available < 0 ? length - done : (int) Math.min(length - done, available);
      int got = mapping.object().read(mapping.offsetOf(next), target, at + done, wanted);
      done += got;
      if (got < wanted) {
        break;
      }
    }
    return done;
  }

  /** Every mapping that any process ever had, oldest first. A growing image lists none. */
  public List<Mapping> mappings() {
    return mappings;
  }

  /** What the kernel changed in its own code. {@link #read} gives the last state of that. */
  public TextPokes pokes() {
    return pokes;
  }

  /** When any process's code next changes, or the greatest long. A growing image does not say. */
  public long changeAfter(long time) {
    int count = changesUpTo(time);
    return count < changes.length ? changes[count] : Long.MAX_VALUE;
  }

  /** When any process's code last changed, or {@link #ALWAYS}. */
  public long changeAtOrBefore(long time) {
    int count = changesUpTo(time);
    return count > 0 ? changes[count - 1] : ALWAYS;
  }

  private int changesUpTo(long time) {
    int index = Arrays.binarySearch(changes, time);
    return index >= 0 ? index + 1 : ~index;
  }

  private @Nullable Mapping find(int pid, long time, long address, Bounds bounds) {
    List<AddressSpace> spaces = spacesByPid.get(pid);
    if (spaces == null) {
      return null;
    }
    int next = 0;
    for (int high = spaces.size(); next < high; ) {
      int middle = (next + high) >>> 1;
      if (spaces.get(middle).from() > time) {
        high = middle;
      } else {
        next = middle + 1;
      }
    }
    bounds.narrowTimes(
        next > 0 ? spaces.get(next - 1).from() : ALWAYS,
        next < spaces.size() ? spaces.get(next).from() : Long.MAX_VALUE);
    return next > 0 ? spaces.get(next - 1).find(time, address, bounds) : null;
  }
}
