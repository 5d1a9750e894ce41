package dev.footfall.internal.symbols;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The function or data symbols of several tables, by address. Symbols at one address form a group
 * of aliases. A name is read only when its group is asked for. Thread-safe.
 */
final class SymbolIndex {
  private final List<SymbolTable> tables;

  /** Each entry is a table's number in the high half, and an index into it in the low half. */
  private final long[] entries;

  private final IntArrayList groupStarts;
  private final LongArrayList addresses;
  private final LongArrayList sizes;
  private final RangeIndex groups;

  /** Filled on demand. A race only makes an equal, immutable symbol twice. */
  private final @Nullable Symbol[] chosen;

  /** Collects the symbols of one kind. If a table is damaged, its earlier symbols are kept. */
  static final class Builder {
    private final boolean code;
    private final List<SymbolTable> tables = new ArrayList<>();
    private final LongArrayList entries = new LongArrayList();
    private final LongArrayList addresses = new LongArrayList();
    private final LongArrayList sizes = new LongArrayList();

    Builder(boolean code) {
      this.code = code;
    }

    void add(SymbolTable table) {
      long number = tables.size();
      tables.add(table);
      for (LongArrayList column : List.of(entries, addresses, sizes)) {
        column.ensureCapacity(column.size() + table.count());
      }
      for (int i = 1, count = table.count(); i < count; i++) {
        consider(table, i, number << Integer.SIZE | i);
      }
    }

    private void consider(SymbolTable table, int index, long entry) {
      Section section = table.section(index);
      if ((section == null ? table.isDefined(index) : section.isLoaded())
          && isWanted(table, index, section)) {
        addresses.add(address(table, index, section));
        sizes.add(table.size(index));
        entries.add(entry);
      }
    }

    private boolean isWanted(SymbolTable table, int index, @Nullable Section section) {
      return switch (table.type(index)) {
        case SymbolTable.FUNCTION, SymbolTable.INDIRECT_FUNCTION -> code && table.hasName(index);
        case SymbolTable.OBJECT -> !code && table.hasName(index);
        case SymbolTable.NO_TYPE ->
            code && section != null && section.isExecutable() && isLabel(table, index);
        default -> false;
      };
    }

    /** Leaves out mapping symbols such as {@code $x}, and local labels such as {@code .L1}. */
    private static boolean isLabel(SymbolTable table, int index) {
      int initial = table.initial(index);
      return initial != 0 && initial != '$' && initial != '.';
    }

    private long address(SymbolTable table, int index, @Nullable Section section) {
      ElfFile file = table.file();
      long value = table.value(index);
      if (code && file.machine() == ElfFile.ARM) {
        value &= ~1L; // the Thumb bit
      }
      return file.type() == ElfFile.RELOCATABLE && section != null
          ? section.address() + value
          : value;
    }

    SymbolIndex build() {
      return new SymbolIndex(this);
    }
  }

  private SymbolIndex(Builder found) {
    tables = found.tables;
    int[] order = RangeIndex.ascending(found.addresses);
    entries = new long[order.length];
    groupStarts = new IntArrayList(order.length + 1);
    addresses = new LongArrayList(order.length);
    sizes = new LongArrayList(order.length);
    for (int i = 0; i < order.length; i++) {
      entries[i] = found.entries.get(order[i]);
      place(i, found.addresses.get(order[i]), found.sizes.get(order[i]));
    }
    groupStarts.add(order.length);
    chosen = new Symbol[addresses.size()];
    groups = cover(found.code);
  }

  private void place(int entry, long address, long size) {
    int last = addresses.size() - 1;
    if (last >= 0 && addresses.get(last) == address) {
      sizes.set(last, Math.max(sizes.get(last), size));
    } else {
      groupStarts.add(entry);
      addresses.add(address);
      sizes.add(Math.max(0, size));
    }
  }

  /** Code without a size extends to the next symbol, unless it is a label inside a function. */
  private RangeIndex cover(boolean code) {
    RangeIndex.Builder ranges = new RangeIndex.Builder(addresses.size());
    long covered = 0;
    for (int group = 0; group < addresses.size(); group++) {
      long address = addresses.get(group);
      if (code && sizes.get(group) == 0 && Long.compareUnsigned(address, covered) >= 0) {
        sizes.set(group, room(group));
      }
      long end = address + sizes.get(group);
      ranges.add(address, end, group);
      covered = Long.compareUnsigned(end, covered) > 0 ? end : covered;
    }
    return ranges.build();
  }

  private long room(int group) {
    long address = addresses.get(group);
    long room = 0;
    for (int i = groupStarts.get(group); i < groupStarts.get(group + 1); i++) {
      Section section = table(entries[i]).section((int) entries[i]);
      if (section != null && section.contains(address)) {
        room = section.address() + section.size() - address;
      }
    }
    long gap = group + 1 < addresses.size() ? addresses.get(group + 1) - address : room;
    return Long.compareUnsigned(gap, room) < 0 ? gap : room;
  }

  @Nullable Symbol at(long address) {
    long group = groups.find(address);
    return group == RangeIndex.NONE ? null : symbol((int) group);
  }

  /** One symbol for each address, in order. */
  List<Symbol> all() {
    List<Symbol> symbols = new ArrayList<>(chosen.length);
    for (int group = 0; group < chosen.length; group++) {
      if (sizes.get(group) != 0) {
        symbols.add(symbol(group));
      }
    }
    return symbols;
  }

  /** Each wanted name of every address, in order of address. */
  List<Symbol> aliases(Predicate<String> isWanted) {
    List<Symbol> symbols = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (int group = 0; group < chosen.length; group++) {
      int start = groupStarts.get(group);
      int end = groupStarts.get(group + 1);
      for (int i = start; i < end; i++) {
        String name = name(entries[i]);
        if (isWanted.test(name) && (end - start == 1 || seen.add(name))) {
          symbols.add(new Symbol(name, addresses.get(group), sizes.get(group)));
        }
      }
      seen = seen.isEmpty() ? seen : new HashSet<>();
    }
    return symbols;
  }

  private Symbol symbol(int group) {
    Symbol symbol = chosen[group];
    if (symbol == null) {
      long best = entries[groupStarts.get(group)];
      for (int i = groupStarts.get(group) + 1; i < groupStarts.get(group + 1); i++) {
        best = isBetter(entries[i], best) ? entries[i] : best;
      }
      symbol = new Symbol(name(best), addresses.get(group), sizes.get(group));
      chosen[group] = symbol;
    }
    return symbol;
  }

  /** The preferences that perf has too: sized, typed, strong, global, few underscores, long. */
  private boolean isBetter(long entry, long other) {
    int order = Integer.compare(standing(entry), standing(other));
    if (order != 0) {
      return order > 0;
    }
    String name = name(entry);
    String otherName = name(other);
    order = Integer.compare(underscores(otherName), underscores(name));
    return order == 0 ? name.length() > otherName.length() : order > 0;
  }

  private int standing(long entry) {
    SymbolTable table = table(entry);
    int index = (int) entry;
    return (table.size(index) != 0 ? 8 : 0)
        | (table.type(index) != SymbolTable.NO_TYPE ? 4 : 0)
        | (table.binding(index) != SymbolTable.WEAK ? 2 : 0)
        | (table.binding(index) == SymbolTable.GLOBAL ? 1 : 0);
  }

  private static int underscores(String name) {
    int count = 0;
    while (count < name.length() && name.charAt(count) == '_') {
      count++;
    }
    return count;
  }

  private String name(long entry) {
    return table(entry).name((int) entry);
  }

  private SymbolTable table(long entry) {
    return tables.get((int) (entry >>> Integer.SIZE));
  }
}
