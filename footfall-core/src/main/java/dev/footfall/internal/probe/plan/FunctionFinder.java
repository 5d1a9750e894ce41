package dev.footfall.internal.probe.plan;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.NameMatcher;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.demangle.Words;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.model.Glob;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.probe.fetch.Point.Stage;
import dev.footfall.internal.symbols.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds every place at which a function of some name is entered. */
final class FunctionFinder {

  /** The suffixes of the specialised copies that a compiler calls in the place of a function. */
  private static final Pattern CLONE =
      Pattern.compile(
          "(\\.(isra|constprop|lto_priv|llvm|specialized|__uniq|argprom|localalias|abi0)"
              + "(\\.\\d+){0,8}){1,16}$"); // Bounded, since each repetition takes a stack frame.

  /** The suffixes of code that is only reached from within its function. */
  private static final Pattern FRAGMENT = Pattern.compile(".*\\.(part|cold|warm|resolver)(\\..*)?");

  /** All that goes by one name. */
  private record Family(String name, List<Definition> definitions, List<InlinedCalls.Copy> copies) {
    Family(String name) {
      this(name, new ArrayList<>(), new ArrayList<>());
    }
  }

  private final ProbedCode code;
  private final Scopes scopes;

  private final InlinedCalls inlined;

  FunctionFinder(ProbedCode code, Scopes scopes) {
    this.code = code;
    this.scopes = scopes;
    // Its symbols are sorted while the debug information is expanded.
    Parallel.inBackground(() -> code.binary.functionAt(0));
    inlined = new InlinedCalls(code);
  }

  static String shown(String symbol) {
    return Demangler.functionName(symbol);
  }

  /** Empty if nothing has that name. Fails if it is no glob, and several functions have it. */
  List<Spot> entries(String query) {
    int at = query.contains("@") && !names().contains(query) ? query.indexOf('@') : -1;
    String name = at < 0 ? query : query.substring(0, at);
    String version = at < 0 ? null : query.substring(query.lastIndexOf('@') + 1);
    List<Family> found = matching(name);
    boolean isGlob =
        Glob.isGlob(name) && found.stream().noneMatch(family -> isSpelled(family, name));
    List<Family> chosen = new ArrayList<>();
    for (Family family : found) {
      List<Definition> definitions = inVersion(family.definitions, version, isGlob);
      List<InlinedCalls.Copy> copies = version == null ? family.copies : List.of();
      if (!definitions.isEmpty() || !copies.isEmpty()) {
        chosen.add(new Family(family.name, definitions, copies));
      }
    }
    if (chosen.isEmpty() && !found.isEmpty() && version != null) {
      throw code.failure(name + " has no version " + version + "; there are " + listed(found));
    }
    if (!isGlob && isAmbiguous(chosen)) {
      throw code.failure(
          query
              + " is ambiguous: "
              + listed(chosen)
              + "; give a full name or an address, or a glob for all");
    }
    List<Spot> spots = new ArrayList<>();
    chosen.forEach(family -> addSpots(family, spots));
    return spots;
  }

  FootfallException notFound(String query) {
    for (Symbol stub : code.binary.functions()) {
      if (stub.name().endsWith("@plt") && shown(stub.name()).equals(query + "@plt")) {
        return code.failure(query + " is only imported; probe the library that defines it");
      }
    }
    String stripped =
        code.binary.elf().symbols().count() == 0 && code.binary.debugFile() == null
            ? " (it is stripped; install its debug package, or use --symbol-dir)"
            : "";
    return code.failure(
        "no function is named "
            + query
            + stripped
            + NameMatcher.suggestion(candidates(names()), query));
  }

  private Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    Definition.named(_ -> true, code.binary)
        .forEach(definition -> names.addAll(namesOf(definition)));
    names.addAll(inlined.names());
    return names;
  }

  /** Its symbol and, if it is a specialised copy, that of the original. */
  private static List<String> namesOf(Definition definition) {
    String symbol = definition.symbol();
    String original = symbol.contains(".") ? CLONE.matcher(symbol).replaceFirst("") : symbol;
    return original.isEmpty() || original.equals(symbol) || isFragment(original)
        ? List.of(symbol)
        : List.of(symbol, original);
  }

  private Map<String, Family> families(String query) {
    Predicate<String> isWanted = NameMatcher.anyMatch(code.space, query);
    Map<String, Family> families = new LinkedHashMap<>();
    for (Definition definition : Definition.named(new Words(query)::areIn, code.binary)) {
      for (String name : namesOf(definition)) {
        if (isWanted.test(name)) {
          families.computeIfAbsent(name, Family::new).definitions.add(definition);
        }
      }
    }
    Set<String> wanted = inlined.names();
    wanted.removeIf(isWanted.negate());
    inlined
        .copiesOf(wanted)
        .forEach(
            (name, copies) -> families.computeIfAbsent(name, Family::new).copies.addAll(copies));
    return families;
  }

  private List<Candidate> candidates(Set<String> names) {
    return names.stream().map(name -> Candidate.named(code.space, name)).toList();
  }

  private List<Family> matching(String name) {
    Map<String, Family> families = families(name);
    List<Candidate> candidates = candidates(families.keySet());
    List<Candidate> matches = new ArrayList<>(NameMatcher.matches(candidates, name));
    if (families.containsKey(name) && !isMangled(name)) {
      // Where it is inlined, a static C++ function has its plain name, and elsewhere a mangled one.
      matches.addAll(
          candidates.stream().filter(each -> isOverloadOf(name, each.symbol())).toList());
    }
    List<Family> found = new ArrayList<>();
    for (Candidate match : matches) {
      Family family = Objects.requireNonNull(families.get(match.symbol()));
      if (family.name.equals(name) || !isFragment(family.name)) {
        found.add(family);
      }
    }
    // The destructor that also frees calls the plain one, and one destruction is one hit.
    if (found.size() > 1) {
      found.removeIf(family -> family.name.endsWith("D0Ev") && shown(family.name).contains("~"));
    }
    return found;
  }

  private static boolean isOverloadOf(String name, String symbol) {
    return isMangled(symbol)
        && symbol.contains(name.substring(name.lastIndexOf(':') + 1))
        && shown(symbol).equals(name);
  }

  private static boolean isSpelled(Family family, String name) {
    return family.name.equals(name)
        || shown(family.name).equals(name)
        || Demangler.demangle(family.name).equals(name);
  }

  private static boolean isMangled(String symbol) {
    return symbol.startsWith("_Z") || symbol.startsWith("_R");
  }

  private static boolean isFragment(String symbol) {
    return symbol.contains(".") && FRAGMENT.matcher(symbol).matches();
  }

  /** A bare name means the version that a new link would bind to, if there is one. */
  private static List<Definition> inVersion(
      List<Definition> all, @Nullable String version, boolean isGlob) {
    if (version != null) {
      return all.stream()
          .filter(each -> each.version() != null && each.version().name().equals(version))
          .toList();
    }
    List<Definition> current =
        all.stream().filter(each -> each.version() == null || each.version().isDefault()).toList();
    return isGlob || current.isEmpty() ? all : current;
  }

  /** Copies of one function share a signature and a place in the source. */
  private boolean isAmbiguous(List<Family> chosen) {
    Set<String> signatures = new HashSet<>();
    Set<String> places = new HashSet<>();
    for (Family family : chosen) {
      Set<String> symbols = new HashSet<>();
      for (Definition definition : family.definitions) {
        signatures.add(Demangler.demangle(CLONE.matcher(family.name).replaceFirst("")));
        String place = definition.isIndirect() ? null : placeOf(definition);
        if (place != null) {
          places.add(place);
        } else if (!symbols.add(definition.symbol())) {
          return true;
        }
      }
      if (!family.copies.isEmpty() && isMangled(family.name)) {
        signatures.add(Demangler.demangle(family.name));
      }
      family.copies.forEach(copy -> places.add(placeOf(copy.call())));
    }
    return signatures.size() > 1 || places.size() > 1;
  }

  /** Null if unknown, as for an alias, whose debug information is another name's. */
  private @Nullable String placeOf(Definition definition) {
    List<Die> found = scopes.ofFunctionAt(definition.address());
    String name = found.isEmpty() ? null : found.getFirst().name();
    return name != null && shown(definition.symbol()).contains(name)
        ? placeOf(found.getFirst())
        : null;
  }

  private static String placeOf(Die function) {
    Die declared = function.withOrigins().getLast();
    String file = declared.unit().lines().path(declared.number(Attribute.DECL_FILE, -1));
    return (file == null ? "" : Text.baseName(file))
        + ":"
        + declared.number(Attribute.DECL_LINE, 0);
  }

  private String listed(List<Family> matches) {
    Set<String> lines = new LinkedHashSet<>();
    for (Family family : matches) {
      for (Definition each : family.definitions) {
        String place = placeOf(each);
        lines.add(
            Demangler.demangle(each.symbol())
                + (each.version() == null
                    ? ""
                    : (each.version().isDefault() ? "@@" : "@") + each.version().name())
                + " at "
                + Text.hex(each.address())
                + (place == null ? "" : " (" + place + ")"));
      }
      family.copies.forEach(copy ->
          lines.add(Demangler.demangle(family.name) + " inlined (" + placeOf(copy.call()) + ")"));
    }
    return Text.listed(lines);
  }

  private void addSpots(Family family, List<Spot> spots) {
    for (Definition definition : family.definitions) {
      if (!definition.isIndirect()) {
        spots.add(entry(definition.address(), shown(family.name)));
        continue;
      }
      Set<Long> implementations = IndirectFunctions.implementations(code, definition.address());
      if (implementations.isEmpty()) {
        throw code.failure(
            family.name
                + " is an ifunc whose implementations cannot be told from its resolver; probe them by name");
      }
      implementations.forEach(address -> spots.add(entry(address, code.describe(address))));
    }
    for (InlinedCalls.Copy copy : family.copies) {
      Set<Long> entries = InlinedCalls.entries(copy.call());
      entries.removeIf(address -> !copy.host().covers(address)); // The linker discarded it.
      Use use =
          mayHaveUnmarkedCopies(copy.call(), entries, family.name) ? Use.SOME_COPIES : Use.HIT;
      for (long address : entries) {
        Stage stage = code.startsFunction(address) ? Stage.ENTRY : Stage.BODY;
        spots.add(
            Spot.of(
                    address,
                    Spot.Kind.INLINED,
                    stage,
                    shown(family.name),
                    List.of(copy.host(), copy.call()))
                .usedAs(use));
      }
    }
  }

  private boolean mayHaveUnmarkedCopies(Die call, Set<Long> entries, String name) {
    if (call.has(Attribute.ENTRY_PC)) {
      return false;
    }
    List<Long> pieces = call.ranges().stream().map(range -> range.end() - 1).toList();
    return Unrolling.warnIfLikely(code, shown(name), pieces, call::covers)
        || entries.stream().anyMatch(entry -> Unrolling.repeatsInBlock(code, scopes, call, entry));
  }

  private Spot entry(long address, String label) {
    return Spot.of(address, Spot.Kind.FUNCTION, Stage.ENTRY, label, scopes.ofFunctionAt(address));
  }
}
