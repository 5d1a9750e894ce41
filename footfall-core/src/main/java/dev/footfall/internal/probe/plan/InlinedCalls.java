package dev.footfall.internal.probe.plan;

import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.parallel.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds where functions were inlined, and where each copy starts. */
final class InlinedCalls {
  /** One copy, and the function whose code it became a part of. */
  record Copy(Die call, Die host) {}

  private final ProbedCode code;
  private final List<Unit> units;

  /** For each unit, the names of what was inlined in it. Equal ones are one string. */
  private final String[][] namesByUnit;

  /** Reads every unit, and keeps only the names. */
  InlinedCalls(ProbedCode code) {
    this.code = code;
    units = code.units();
    namesByUnit = new String[units.size()][];
    Map<String, String> shared = new ConcurrentHashMap<>();
    Parallel.forEach(
        Parallel.defaultThreads(),
        units.size(),
        i -> {
          namesByUnit[i] = namesIn(units.get(i)).toArray(new String[0]);
          Arrays.setAll(
              namesByUnit[i], n -> shared.computeIfAbsent(namesByUnit[i][n], name -> name));
        });
  }

  /** The linkage name or, if there is none, the qualified name of each function that is inlined. */
  Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    for (String[] some : namesByUnit) {
      Collections.addAll(names, some);
    }
    return names;
  }

  /** The copies of some of the {@link #names}. This reads again the units that have any. */
  Map<String, List<Copy>> copiesOf(Set<String> wanted) {
    List<Map<String, List<Copy>>> shares =
        new ArrayList<>(Collections.nCopies(units.size(), Map.of()));
    Parallel.forEach(
        Parallel.defaultThreads(),
        units.size(),
        i -> {
          if (!Collections.disjoint(wanted, Arrays.asList(namesByUnit[i]))) {
            shares.set(i, copiesIn(units.get(i), wanted));
          }
        });
    Map<String, List<Copy>> all = new LinkedHashMap<>();
    for (Map<String, List<Copy>> share : shares) {
      share.forEach(
          (name, copies) -> all.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(copies));
    }
    return all;
  }

  /** Where a copy is entered: at several places, if it was duplicated after it was inlined. */
  static Set<Long> entries(Die call) {
    Set<Long> entries = new TreeSet<>();

    List<AddressRange> ranges = call.ranges();
    long first = ranges.isEmpty() ? call.address(Attribute.LOW_PC, 0) : ranges.getFirst().start();
    long entry =
        call.isAddress(Attribute.ENTRY_PC)
            ? call.address(Attribute.ENTRY_PC, 0)
            : first + call.number(Attribute.ENTRY_PC, 0);
    entries.add(entry);
    if (call.has(Attribute.ENTRY_PC)) {
      ranges.forEach(range -> addMarkedEntries(call, range, entries));
    }
    return entries;
  }

  /** GCC gives one entry address, but marks each with a statement at the function's own name. */
  private static void addMarkedEntries(Die call, AddressRange range, Set<Long> entries) {
    long line = call.holderOf(Attribute.DECL_LINE).number(Attribute.DECL_LINE, -1);
    long column = call.holderOf(Attribute.DECL_COLUMN).number(Attribute.DECL_COLUMN, -1);
    LineTable lines = call.unit().lines();
    for (int row = lines.rowAt(range.end() - 1);
        row >= 0 && range.contains(lines.address(row));
        row--) {
      if (lines.isStatement(row) && lines.line(row) == line && lines.column(row) == column) {
        entries.add(lines.address(row));
      }
    }
  }

  private Set<String> namesIn(Unit unit) {
    Set<String> names = new LinkedHashSet<>();
    try {
      new UnitOutline(unit).forEachCall((name, _) -> names.add(name));
      return names;
    } catch (MalformedException e) {
      tellOfDamage(e);
      return Set.of();
    }
  }

  private Map<String, List<Copy>> copiesIn(Unit unit, Set<String> wanted) {
    Map<String, List<Copy>> found = new LinkedHashMap<>();
    try {
      UnitOutline outline = new UnitOutline(unit);
      outline.forEachCall((name, call) -> {
        Copy copy = wanted.contains(name) ? copyAt(outline, call) : null;
        if (copy != null) {
          found.computeIfAbsent(name, _ -> new ArrayList<>()).add(copy);
        }
      });
      return found;
    } catch (MalformedException e) {
      tellOfDamage(e);
      return Map.of();
    }
  }

  private static @Nullable Copy copyAt(UnitOutline outline, int number) {
    Die call = outline.die(number);
    Die host = outline.hostOf(number);
    Die caller = outline.callerOf(number);
    return host == null || caller == null || isOwnRest(call, caller) ? null : new Copy(call, host);
  }

  private void tellOfDamage(MalformedException cause) {
    code.diagnostics.damage(cause.getMessage() + "; inlined copies in this unit are not probed");
  }

  /** GCC splits a function, and may inline the rest back as if the function called itself. */
  private static boolean isOwnRest(Die call, Die caller) {
    Die declared = call.withOrigins().getLast();
    if (declared.offset() != caller.withOrigins().getLast().offset()) {
      return false;
    }
    long line = call.holderOf(Attribute.DECL_LINE).number(Attribute.DECL_LINE, 0);
    long column = call.holderOf(Attribute.DECL_COLUMN).number(Attribute.DECL_COLUMN, -1);
    return !call.has(Attribute.CALL_LINE)
        || (call.number(Attribute.CALL_LINE, 0) == line
            && call.number(Attribute.CALL_COLUMN, 0) == column);
  }
}
