package dev.footfall.internal.probe.plan;

import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.DieWalker;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Tag;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.parallel.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds where functions were inlined, and where each copy starts. */
final class InlinedCalls {
  /** One copy, and the function whose code it became a part of. */
  record Copy(Die call, Die host) {}

  /** An entry on the way from a unit's root to the one being read. */
  private record Level(int depth, String prefix, @Nullable Die host, @Nullable Die function) {}

  private InlinedCalls() {}

  /** The copies by linkage name or, if there is none, by qualified name. This reads every unit. */
  static Map<String, List<Copy>> byName(ProbedCode code) {
    List<Unit> units = code.units();
    List<Map<String, List<Copy>>> shares = new ArrayList<>();
    units.forEach(_ -> shares.add(new LinkedHashMap<>()));
    Parallel.forEach(
        Parallel.defaultThreads(),
        units.size(),
        i -> {
          try {
            collect(units.get(i), shares.get(i));
          } catch (MalformedException e) {
            code.diagnostics.damage(
                e.getMessage() + "; inlined copies in this unit are not probed");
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

  private static void collect(Unit unit, Map<String, List<Copy>> found) {
    List<Level> levels = new ArrayList<>(List.of(new Level(0, "", null, null)));
    Map<Long, String> prefixes = new HashMap<>();
    List<Copy> copies = new ArrayList<>();
    for (DieWalker walker = unit.walk(); walker.next(); ) {
      while (levels.getLast().depth >= walker.depth()) {
        levels.removeLast();
      }
      Level outer = levels.getLast();
      switch (walker.tag()) {
        case Tag.NAMESPACE, Tag.CLASS_TYPE, Tag.STRUCTURE_TYPE ->
            levels.add(
                new Level(
                    walker.depth(), outer.prefix + scopeName(walker.die()) + "::", null, null));
        case Tag.SUBPROGRAM -> {
          Die function = walker.die();
          prefixes.put(function.offset(), outer.prefix);
          levels.add(new Level(walker.depth(), outer.prefix, function, function));
        }
        case Tag.INLINED_SUBROUTINE -> {
          Die call = walker.die();
          if (outer.host != null && outer.function != null && !isOwnRest(call, outer.function)) {
            copies.add(new Copy(call, outer.host));
          }
          levels.add(new Level(walker.depth(), outer.prefix, outer.host, call));
        }
        default -> {}
      }
    }
    for (Copy copy : copies) {
      String name = nameOf(copy.call, prefixes);
      if (name != null) {
        found.computeIfAbsent(name, _ -> new ArrayList<>()).add(copy);
      }
    }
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

  private static @Nullable String nameOf(Die call, Map<Long, String> prefixes) {
    String linkageName = call.holderOf(Attribute.LINKAGE_NAME).string(Attribute.LINKAGE_NAME);
    String name = linkageName == null ? call.name() : null;
    Die named = call.holderOf(Attribute.NAME);
    if (name == null || !named.unit().equals(call.unit())) {
      return linkageName == null ? name : linkageName;
    }
    return prefixes.getOrDefault(named.offset(), "") + name;
  }

  private static String scopeName(Die scope) {
    String name = scope.name();
    return name != null
        ? name
        : scope.tag() == Tag.NAMESPACE ? "(anonymous namespace)" : "(unnamed)";
  }
}
