package dev.footfall.internal.analysis.pgo.gcc;

import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.DieWalker;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Tag;
import dev.footfall.internal.dwarf.Unit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recovers what GCC knows the functions of one unit by. Its DWARF has no linkage name for one that
 * other files cannot see, and no first line for a lambda, an OpenMP body or an implicit member. The
 * symbol table and the line table have both. Not thread-safe.
 */
final class GccFunctions {
  /**
   * A function of the source, whichever clone, part or inlined copy of it is met.
   *
   * @param file the last part of its source file's name; empty if unknown
   * @param isUnique false for a short name that overloads or lambdas share
   * @param isSplit whether GCC moved the most of it to a function of its own, {@code f.part.0}
   */
  record Source(String name, String file, int firstLine, boolean isUnique, boolean isSplit) {}

  private record Id(Unit unit, long offset) {
    static Id of(Die die) {
      return new Id(die.unit(), die.offset());
    }

    /** All copies of a function lead to one declaration. */
    static Id declaring(Die die) {
      return of(die.withOrigins().getLast());
    }
  }

  private final CodeMap code;
  private final Map<Id, Source> sources = new HashMap<>();

  // These three are by declaration.
  private final Map<Id, String> symbols = new HashMap<>();
  private final Map<Id, Integer> firstLines = new HashMap<>();
  private final Set<Id> split = new HashSet<>();

  private final Map<String, Set<Id>> byShortName = new HashMap<>();

  GccFunctions(Unit unit, CodeMap code) {
    this.code = code;
    for (DieWalker walker = unit.walk(); walker.next(); ) {
      if (walker.tag() == Tag.SUBPROGRAM && walker.hasCode()) {
        noteFunction(walker.die());
      } else if (walker.tag() == Tag.INLINED_SUBROUTINE) {
        noteInlined(walker.die());
      }
    }
    // GCC tries a function's symbol first.
    byShortName.values().forEach(namesakes -> namesakes.removeIf(symbols::containsKey));
  }

  /** For the entry of a function with code, or of an inlined call. */
  Source of(Die function) {
    return sources.computeIfAbsent(Id.of(function), _ -> describe(function));
  }

  /** Where a function with code, or an inlined call, begins. -1 if it has no code. */
  long entryOf(Die function) {
    if (function.isAddress(Attribute.ENTRY_PC)) {
      return function.address(Attribute.ENTRY_PC, -1);
    }
    for (AddressRange range : function.ranges()) {
      if (code.symbolsAt(range.start()).stream().noneMatch(name -> name.contains(".cold"))) {
        return range.start();
      }
    }
    return -1;
  }

  /** Whether it is the {@code f.part.0} of a function, which a call of that need not enter. */
  boolean isPart(Die function) {
    return code.symbolsAt(entryOf(function)).stream().anyMatch(name -> name.contains(".part."));
  }

  private Source describe(Die function) {
    Id declaration = Id.declaring(function);
    String name = function.tag() == Tag.SUBPROGRAM ? symbolOf(function) : null;
    name = name != null ? name : linkageName(function);
    name = name != null ? name : symbols.get(declaration);
    boolean isUnique = name != null;
    if (name == null) {
      name = Objects.requireNonNullElse(function.name(), "");
      isUnique = byShortName.getOrDefault(name, Set.of()).size() == 1;
    }
    int line = (int) function.holderOf(Attribute.DECL_LINE).number(Attribute.DECL_LINE, 0);
    return new Source(
        GccDialect.withoutLateSuffixes(name),
        fileOf(function),
        line != 0 ? line : firstLines.getOrDefault(declaration, 0),
        isUnique,
        split.contains(declaration));
  }

  private void noteFunction(Die function) {
    Id declaration = noteName(function);
    String symbol = symbolOf(function);
    if (symbol != null) {
      symbols.putIfAbsent(declaration, symbol);
    }
    if (isPart(function)) {
      split.add(declaration);
    }
    noteFirstLine(function, declaration, 0);
  }

  private void noteInlined(Die call) {
    Id declaration = noteName(call);
    if (call.has(Attribute.GNU_ENTRY_VIEW)) {
      noteFirstLine(call, declaration, call.number(Attribute.GNU_ENTRY_VIEW, 0));
    }
  }

  private Id noteName(Die function) {
    Id declaration = Id.declaring(function);
    if (!function.holderOf(Attribute.LINKAGE_NAME).has(Attribute.LINKAGE_NAME)) {
      String name = Objects.requireNonNullElse(function.name(), "");
      byShortName.computeIfAbsent(name, _ -> new HashSet<>()).add(declaration);
    }
    return declaration;
  }

  /** The row that marks an entry has the function's own line. It is the {@code view}th there. */
  private void noteFirstLine(Die function, Id declaration, long view) {
    if (firstLines.containsKey(declaration)
        || function.holderOf(Attribute.DECL_LINE).has(Attribute.DECL_LINE)) {
      return;
    }
    LineTable lines = function.unit().lines();
    long entry = entryOf(function);
    int last = lines.rowAt(entry);
    int first = last;
    while (first > 0 && lines.address(first - 1) == entry) {
      first--;
    }
    if (last >= 0 && view >= 0 && view <= last - first) {
      firstLines.put(declaration, lines.line(first + (int) view));
    }
  }

  /** Of the aliases, the one that DWARF names, else one that holds the function's short name. */
  private @Nullable String symbolOf(Die function) {
    List<String> aliases = code.symbolsAt(entryOf(function));
    String linkageName = linkageName(function);
    String shortName = Objects.requireNonNullElse(function.name(), "");
    Comparator<String> likeness =
        Comparator.comparing(
                (String alias) -> GccDialect.withoutLateSuffixes(alias).equals(linkageName))
            .thenComparing(alias -> GccDialect.withoutLateSuffixes(alias).equals(shortName))
            .thenComparing(alias -> alias.contains(shortName))
            // A constructor's body belongs to its C2 name, and C1 is the alias.
            .thenComparing(Comparator.naturalOrder());
    return aliases.stream()
        .filter(alias -> !alias.isEmpty() && !alias.startsWith("$") && !alias.startsWith("."))
        .max(likeness)
        .orElse(null);
  }

  private static String fileOf(Die function) {
    Die holder = function.holderOf(Attribute.DECL_FILE);
    String path =
        holder.has(Attribute.DECL_FILE)
            ? holder.unit().lines().path(holder.number(Attribute.DECL_FILE, 0))
            : null;
    return path == null ? "" : Text.baseName(path);
  }

  private static @Nullable String linkageName(Die function) {
    return function.holderOf(Attribute.LINKAGE_NAME).string(Attribute.LINKAGE_NAME);
  }
}
