package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a jitdump or a perf map as it grows, and knows which parts of the file still describe
 * code. Put together, those parts are a shorter file of the same format. It is for runtimes that
 * never move code, as node and CPython do not while they write a dump.
 */
public final class LiveParts {
  /** Offsets in the file. */
  public record Part(long start, long end) {}

  private static final int RECORD_HEADER_SIZE = 16;
  private static final int HEADER_SIZE_FIELD = 8;
  private static final int LOAD_ADDRESS_FIELD = 24;
  private static final int LOAD_SIZE_FIELD = 40;
  private static final int LARGEST_RECORD = 64 << 20;

  /** A function at {@code [address, endAddress)}, with the lines and the unwind data before it. */
  public record Code(long address, long endAddress, Part part) {}

  private final boolean isMap;
  private final Consumer<Code> onCode;
  private final TreeMap<Long, Code> byAddress = new TreeMap<>();

  /** The start of a record whose end has not been seen. */
  private ByteSink unread = new ByteSink();

  private long size;
  private long headerSize;
  private long nextCodeStart;

  /** After damage, nothing further can be told to be dead. */
  private boolean damaged;

  public LiveParts(boolean isMap) {
    this(isMap, _ -> {});
  }

  /** {@code onCode} hears of each function as it is read. */
  LiveParts(boolean isMap, Consumer<Code> onCode) {
    this.isMap = isMap;
    this.onCode = onCode;
  }

  /** The last function that was read at an address, unless it has been overwritten. */
  @Nullable Code at(long address) {
    Map.Entry<Long, Code> found = byAddress.floorEntry(address);
    return found != null && address < found.getValue().endAddress ? found.getValue() : null;
  }

  /** Empty until it has been read. */
  Part header() {
    return new Part(0, headerSize);
  }

  /** What has been read after damage. Empty if there is none. */
  Part unparsed() {
    return new Part(damaged ? nextCodeStart : size, size);
  }

  /** Takes the next bytes of the file. */
  public void follow(byte[] more) {
    size += more.length;
    if (damaged) {
      return;
    }
    Bytes bytes = Bytes.of("dump", unread.bytes(more).toArray());
    long base = size - bytes.size();
    long at = 0;
    for (long length = 1; length > 0; at += length) {
      Bytes rest = bytes.slice(at, bytes.size() - at);
      length = isMap ? takeLine(rest, base + at) : takeRecord(rest, base + at);
    }
    unread = new ByteSink().bytes(bytes.slice(at, bytes.size() - at));
  }

  /** In the file's order, with none next to another. The last may end inside a record. */
  public List<Part> parts() {
    List<Part> all =
        new ArrayList<>(List.of(new Part(0, headerSize), new Part(nextCodeStart, size)));
    byAddress.values().forEach(code -> all.add(code.part));
    all.removeIf(part -> part.start == part.end);
    all.sort(Comparator.comparingLong(Part::start));
    List<Part> joined = new ArrayList<>();
    for (Part part : all) {
      boolean adjoins = !joined.isEmpty() && joined.getLast().end == part.start;
      joined.add(adjoins ? new Part(joined.removeLast().start, part.end) : part);
    }
    return joined;
  }

  /** Returns the length of the record, or 0 if it is not whole. */
  private long takeRecord(Bytes rest, long offset) {
    if (rest.size() < RECORD_HEADER_SIZE) {
      return 0;
    }
    long length = rest.u32(offset == 0 ? HEADER_SIZE_FIELD : DumpReader.RECORD_SIZE_OFFSET);
    damaged = length < RECORD_HEADER_SIZE || length > LARGEST_RECORD;
    if (damaged || length > rest.size()) {
      return 0;
    }
    if (offset == 0) {
      headerSize = length;
      nextCodeStart = length;
    } else if (rest.i32(0) == PerfLayout.LOAD && length >= LOAD_SIZE_FIELD + Long.BYTES) {
      place(rest.u64(LOAD_ADDRESS_FIELD), rest.u64(LOAD_SIZE_FIELD), offset + length);
    }
    return length;
  }

  /** Returns the length of the line, or 0 if it is not whole. */
  private long takeLine(Bytes rest, long offset) {
    long length = rest.indexOf('\n', 0, rest.size()) + 1;
    String[] words = rest.string(0, length).split(" ", 3);
    try {
      if (words.length == 3) {
        place(hex(words[0]), hex(words[1]), offset + length);
      }
    } catch (NumberFormatException _) {
      // It is the rest of a name with a line break, and stays with the next function.
    }
    return length;
  }

  private static long hex(String word) {
    return Long.parseUnsignedLong(word.startsWith("0x") ? word.substring(2) : word, 16);
  }

  /** As in {@link LiveCode}, a function that is overwritten even in part is gone. */
  private void place(long address, long codeSize, long partEnd) {
    long end = address + codeSize;
    if (end > address) {
      Map.Entry<Long, Code> before = byAddress.lowerEntry(address);
      boolean overlaps = before != null && before.getValue().endAddress > address;
      byAddress.subMap(before != null && overlaps ? before.getKey() : address, end).clear();
      Code code = new Code(address, end, new Part(nextCodeStart, partEnd));
      byAddress.put(address, code);
      onCode.accept(code);
    }
    nextCodeStart = partEnd;
  }
}
