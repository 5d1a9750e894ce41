package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.Glob;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.runtime.LiveCodeCache.CompiledMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The functions of a file, or of a process at one moment. Not thread-safe. */
public final class Catalog {
  private final String origin;
  private final CodeSpace space;
  private final Map<Long, Candidate> defined = new LinkedHashMap<>();
  private final List<Candidate> generated;
  private final List<Mapping> files;
  private final Lazy<List<Candidate>> fileAliases;

  /**
   * @param origin what messages call the file or process
   * @param generated functions that no ELF file has; of those with one name, the preferred first
   * @param files the executable mappings of ELF files
   */
  Catalog(String origin, CodeSpace space, List<Candidate> generated, List<Mapping> files) {
    this.origin = origin;
    this.space = space;
    this.generated = generated;
    this.files = files;
    fileAliases = new Lazy<>(() -> fromFiles(mapping -> FileFunctions.like(mapping, "*")));
  }

  public String origin() {
    return origin;
  }

  public CodeSpace space() {
    return space;
  }

  /** Only the functions whose file has one of these paths or base names. All, if there are none. */
  public Catalog within(List<String> names) {
    if (names.isEmpty()) {
      return this;
    }
    return filtered(path ->
        names.stream()
            .anyMatch(name -> Glob.matches(name, path) || Glob.matches(name, Text.baseName(path))));
  }

  /** The same memory, with no functions to look up. Branch targets still have their names. */
  public Catalog withoutFunctions() {
    return filtered(_ -> false);
  }

  private Catalog filtered(Predicate<String> wantedFile) {
    return new Catalog(
        origin,
        space,
        generated.stream().filter(candidate -> wantedFile.test(candidate.file())).toList(),
        files.stream().filter(mapping -> wantedFile.test(mapping.object().path())).toList());
  }

  /** Adds a function, which hides any other at its addresses. */
  public Candidate define(Function function) {
    Candidate candidate =
        new Candidate(space, function, requireMapped(function.address()).object().path(), null);
    space.define(function);
    defined.put(function.address(), candidate);
    return candidate;
  }

  public Mapping requireMapped(long address) {
    Mapping mapping = space.mappingAt(address);
    if (mapping == null) {
      throw new FootfallException(origin + ": nothing is mapped at " + Text.hex(address));
    }
    return mapping;
  }

  /** Every function, under one name each. */
  public List<Candidate> functions() {
    List<Candidate> all = withoutFile();
    all.addAll(fromFiles(FileFunctions::in));
    return all;
  }

  /** As {@link #functions}, less the parts that belong to the graph of another. */
  public List<Candidate> wholeFunctions() {
    Wholes wholes = new Wholes(fileAliases::get);
    List<Candidate> all = functions();
    // A plain .cold is always such a part, which saves building its function's graph here too.
    all.removeIf(
        candidate -> candidate.symbol().endsWith(".cold") || wholes.wholeOf(candidate) != null);
    return all;
  }

  /**
   * The functions that a name, a glob or an address stands for, the likeliest first. A part that
   * was split off a function stands for that function. Never empty: fails with the nearest names.
   */
  public List<Candidate> find(String query) {
    Long address = addressIn(query);
    return address != null ? List.of(at(address, 0)) : find(origin, List.of(this), query);
  }

  static List<Candidate> find(String origin, List<Catalog> catalogs, String query) {
    List<Candidate> likely = new ArrayList<>();
    catalogs.forEach(catalog -> likely.addAll(catalog.withoutFile()));
    // Generated code is searched first, so that finding a method reads no library's symbols.
    List<Candidate> found = NameMatcher.exact(likely, query);
    Long address = addressIn(query);
    if (address != null) {
      found =
          underEveryName(catalogs).stream()
              .filter(each -> each.function().contains(address))
              .toList();
    } else if (found.isEmpty() || catalogs.size() > 1) {
      for (Catalog catalog : catalogs) {
        likely.addAll(catalog.fromFiles(mapping -> FileFunctions.like(mapping, query)));
      }
      found = NameMatcher.matches(likely, query);
    }
    if (found.isEmpty()) {
      List<Candidate> all = underEveryName(catalogs);
      String why = query.contains(".") ? whyMethodsAreAbsent(all) : "";
      throw new FootfallException(
          Text.printable(
              origin
                  + ": no function is named "
                  + query
                  + why
                  + NameMatcher.suggestion(all, query)));
    }
    return ranked(found, new Wholes(() -> underEveryName(catalogs)));
  }

  private static List<Candidate> underEveryName(List<Catalog> catalogs) {
    List<Candidate> all = new ArrayList<>();
    catalogs.forEach(catalog -> all.addAll(catalog.withoutFile()));
    catalogs.forEach(catalog -> all.addAll(catalog.fileAliases.get()));
    return all;
  }

  /** The address that a query such as {@code 0x1f00} is, or null if it is a name. */
  public static @Nullable Long addressIn(String query) {
    boolean isAddress = query.startsWith("0x") && query.matches("0x\\p{XDigit}{1,16}");
    return isAddress ? Long.parseUnsignedLong(query.substring(2), 16) : null;
  }

  /**
   * The function at an address.
   *
   * @param size 0 for the known function that holds the address, else the size of one that starts
   *     there
   */
  public Candidate at(long address, long size) {
    for (Candidate candidate : size == 0 ? withoutFile() : List.<Candidate>of()) {
      if (candidate.function().contains(address)) {
        return candidate;
      }
    }
    Mapping mapping = requireMapped(address);
    Function function =
        size == 0
            ? space.functionAt(address)
            : new Function(Text.hex(address), address, size, Function.Origin.SYMBOL);
    if (function == null) {
      throw new FootfallException(
          origin
              + ": no known function holds "
              + Text.hex(address)
              + "; if one starts there, give its size");
    }
    return ranked(
            List.of(new Candidate(space, function, mapping.object().path(), null)),
            new Wholes(fileAliases::get))
        .getFirst();
  }

  private static List<Candidate> ranked(List<Candidate> found, Wholes wholes) {
    Map<CodeSpace, LongHashSet> seen = new HashMap<>();
    List<Candidate> ranked = new ArrayList<>();
    for (Candidate match : found) {
      Candidate whole = Objects.requireNonNullElse(wholes.wholeOf(match), match);
      if (seen.computeIfAbsent(whole.space(), _ -> new LongHashSet())
          .add(whole.function().address())) {
        ranked.add(whole);
      }
    }
    ranked.sort((a, b) -> Integer.compare(standing(b), standing(a)));
    return ranked;
  }

  /** Live code first, then the highest tier, then what is entered by a call. Stubs come last. */
  private static int standing(Candidate candidate) {
    CompiledMethod compilation = candidate.compilation();
    if (compilation == null) {
      return candidate.symbol().endsWith("@plt") ? -1 : 0;
    }
    int tier = compilation.version().tier() * 2 + (compilation.version().osr() ? 0 : 1);
    return compilation.version().live() ? Byte.MAX_VALUE + tier : tier;
  }

  private static String whyMethodsAreAbsent(List<Candidate> all) {
    for (Candidate candidate : all) {
      if (candidate.compilation() != null) {
        return " (" + candidate.compilation().whyOthersAreAbsent() + ")";
      }
    }
    return "";
  }

  private List<Candidate> withoutFile() {
    List<Candidate> all = new ArrayList<>(defined.values());
    all.addAll(generated);
    return all;
  }

  private List<Candidate> fromFiles(
      java.util.function.Function<Mapping, List<Function>> functionsIn) {
    List<Candidate> all = new ArrayList<>();
    for (Mapping mapping : files) {
      for (Function function : functionsIn.apply(mapping)) {
        all.add(new Candidate(space, function, mapping.object().path(), null));
      }
    }
    return all;
  }
}
