package dev.footfall.internal.dwarf.cfi;

import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one {@code .eh_frame} or {@code .debug_frame}, parsed on request. A damaged entry
 * is reported and left out. Thread-safe.
 */
public final class FrameTable {
  private static final long LENGTH_IS_64_BITS = 0xffffffffL;

  private final PlacedBytes section;
  private final boolean isEhFrame;
  private final @Nullable EhFrameHeader header;
  private final Diagnostics diagnostics;
  private final Map<Long, Cie> ciesByOffset = new ConcurrentHashMap<>();
  private volatile @Nullable List<Fde> sorted;
  private volatile boolean damageReported;

  /**
   * One framed entry.
   *
   * @param cieOffset -1 if the entry is itself a CIE
   */
  private record Entry(long cieOffset, PlacedBytes body, long end) {}

  private FrameTable(
      PlacedBytes section,
      boolean isEhFrame,
      @Nullable EhFrameHeader header,
      Diagnostics diagnostics) {
    this.section = section;
    this.isEhFrame = isEhFrame;
    this.header = header;
    this.diagnostics = diagnostics;
  }

  /** With a header, a lookup parses one entry; without, the first lookup parses them all. */
  public static FrameTable ofEhFrame(
      PlacedBytes section, @Nullable EhFrameHeader header, Diagnostics diagnostics) {
    return new FrameTable(section, true, header, diagnostics);
  }

  public static FrameTable ofDebugFrame(PlacedBytes section, Diagnostics diagnostics) {
    return new FrameTable(section, false, null, diagnostics);
  }

  /** The entry that covers an address. */
  public @Nullable Fde find(long address) {
    Fde fde = header != null && header.hasTable() ? findIndexed(header, address) : search(address);
    return fde != null && fde.contains(address) ? fde : null;
  }

  /** Every entry that covers some code, in order of address. */
  public List<Fde> all() {
    List<Fde> known = sorted;
    if (known == null) {
      known = scan();
      sorted = known;
    }
    return known;
  }

  private @Nullable Fde findIndexed(EhFrameHeader index, long address) {
    try {
      Entry entry = entryAt(index.fdeAddressFor(address) - section.address());
      return entry == null ? null : parseFde(entry);
    } catch (MalformedException e) {
      report(e);
      return search(address);
    }
  }

  private @Nullable Fde search(long address) {
    List<Fde> entries = all();
    int low = 0;
    int high = entries.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(entries.get(middle).start(), address) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low == 0 ? null : entries.get(low - 1);
  }

  private List<Fde> scan() {
    List<Fde> entries = new ArrayList<>();
    try {
      for (Entry entry = entryAt(0); entry != null; entry = entryAt(entry.end)) {
        Fde fde = parseFde(entry);
        // A linker leaves the entries of discarded code at address 0 or -1.
        if (fde != null && fde.size() > 0 && fde.start() != 0 && fde.start() != -1) {
          entries.add(fde);
        }
      }
    } catch (MalformedException e) {
      report(e);
    }
    entries.sort((a, b) -> Long.compareUnsigned(a.start(), b.start()));
    return List.copyOf(entries);
  }

  /** Null at the end of the table. */
  private @Nullable Entry entryAt(long offset) {
    if (offset == section.bytes().size()) {
      return null;
    }
    Cursor cursor = section.bytes().cursor(offset);
    long length = cursor.u32();
    if (length == 0) {
      return null;
    }
    boolean wide = length == LENGTH_IS_64_BITS;
    if (wide) {
      length = cursor.u64();
    }
    long idOffset = cursor.position();
    long id = wide && !isEhFrame ? cursor.u64() : cursor.u32();
    PlacedBytes body = section.slice(cursor.position(), length - (cursor.position() - idOffset));
    boolean isCie = id == (isEhFrame ? 0 : wide ? -1 : LENGTH_IS_64_BITS);
    return new Entry(isCie ? -1 : isEhFrame ? idOffset - id : id, body, idOffset + length);
  }

  private @Nullable Fde parseFde(Entry entry) {
    try {
      return entry.cieOffset == -1 ? null : Fde.parse(cieAt(entry.cieOffset), entry.body);
    } catch (MalformedException e) {
      report(e);
      return null;
    }
  }

  private Cie cieAt(long offset) {
    Cie cie = ciesByOffset.get(offset);
    if (cie == null) {
      Entry entry = entryAt(offset);
      if (entry == null || entry.cieOffset != -1) {
        throw section.bytes().malformed(offset, "an FDE points here, but this is no CIE");
      }
      cie = Cie.parse(entry.body);
      ciesByOffset.put(offset, cie);
    }
    return cie;
  }

  /** Once only: one bad CIE spoils thousands of entries. */
  private void report(MalformedException problem) {
    if (!damageReported) {
      damageReported = true;
      diagnostics.damage(problem.getMessage() + "; some call-frame information is lost");
    }
  }
}
