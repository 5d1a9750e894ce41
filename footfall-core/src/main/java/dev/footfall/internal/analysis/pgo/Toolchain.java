package dev.footfall.internal.analysis.pgo;

import dev.footfall.internal.analysis.pgo.Compiler.Kind;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which compilers built the code that ran. A binary mixes several, through its start-up files and
 * static libraries, so each compilation unit's producer weighs as much as the unit ran.
 */
public final class Toolchain {
  /** The {@code DW_LANG} codes of C++ and its editions. */
  private static final Set<Long> CPLUSPLUS = Set.of(0x4L, 0x19L, 0x1aL, 0x21L, 0x2aL, 0x2bL, 0x3aL);

  /**
   * A compilation unit that ran.
   *
   * @param hottest the address of its most frequent run
   */
  record Part(Unit unit, String producer, @Nullable Compiler compiler, long weight, long hottest) {
    boolean isBy(Kind kind) {
      return compiler != null && compiler.kind() == kind;
    }
  }

  /** The sum of some counts, and the address that has the largest. */
  static final class Runs {
    long weight;
    long hottest;
    private long largest;

    void add(long address, long count) {
      weight = PairCounts.sum(weight, count);
      if (count > largest || (count == largest && address < hottest)) {
        largest = count;
        hottest = address;
      }
    }
  }

  private final Binary binary;
  private final List<Part> parts = new ArrayList<>();
  private final long total;
  private final Runs undescribed = new Runs();

  Toolchain(Binary binary, PairCounts ranges) {
    this.binary = binary;
    total = ranges.total();
    Dwarf dwarf = binary.dwarf();
    Map<Unit, Runs> byUnit = new HashMap<>();
    ranges.forEach((first, _, count) -> {
      Unit unit = dwarf == null ? null : dwarf.unitAt(first);
      (unit == null ? undescribed : byUnit.computeIfAbsent(unit, _ -> new Runs()))
          .add(first, count);
    });
    byUnit.forEach((unit, runs) -> {
      String producer = Objects.requireNonNullElse(unit.root().string(Attribute.PRODUCER), "");
      parts.add(new Part(unit, producer, Compiler.signing(producer), runs.weight, runs.hottest));
    });
    parts.sort((a, b) -> Long.compare(a.hottest, b.hottest));
  }

  /** Whether {@code go build} linked it. That needs no samples, and decides how to take them. */
  public static boolean isLinkedByGo(Binary binary) {
    return binary.elf().section(".go.buildinfo") != null;
  }

  /** The compiler whose code ran most, or else the one that signed the binary. */
  public Compiler main() {
    if (isLinkedByGo(binary)) {
      return new Compiler(Kind.GO, 0);
    }
    return likeliest(_ -> true, Compiler.UNKNOWN);
  }

  /** The version of one kind of compiler that a profile for it must suit. */
  public Compiler of(Kind kind) {
    return likeliest(compiler -> compiler.kind() == kind, new Compiler(kind, 0));
  }

  /** The command that compiles and links the code that ran. */
  String driver(Kind kind) {
    List<Part> own = partsBy(kind);
    boolean cplusplus =
        own.stream()
            .anyMatch(part -> CPLUSPLUS.contains(part.unit.root().number(Attribute.LANGUAGE, 0)));
    if (kind != Kind.GCC) {
      return cplusplus ? "clang++" : "clang";
    }
    boolean fortran = own.stream().anyMatch(part -> part.producer.startsWith("GNU Fortran"));
    return fortran ? "gfortran" : cplusplus ? "g++" : "gcc";
  }

  List<Part> parts() {
    return parts;
  }

  List<Part> partsBy(Kind kind) {
    return parts.stream().filter(part -> part.isBy(kind)).toList();
  }

  /** The weight of all the code that ran. */
  long total() {
    return total;
  }

  /** The runs that lie in no compilation unit. */
  Runs undescribed() {
    return undescribed;
  }

  private Compiler likeliest(Predicate<Compiler> wanted, Compiler otherwise) {
    Map<Compiler, Long> weights = new LinkedHashMap<>();
    for (Part part : parts) {
      if (part.compiler != null && wanted.test(part.compiler)) {
        weights.merge(part.compiler, part.weight, PairCounts::sum);
      }
    }
    return weights.entrySet().stream()
        .max((a, b) -> a.getValue().compareTo(b.getValue()))
        .map(Map.Entry::getKey)
        .or(() ->
            signatures().stream()
                .filter(wanted)
                .min((a, b) ->
                    a.kind() == b.kind()
                        ? b.version() - a.version()
                        : a.kind().compareTo(b.kind())))
        .orElse(otherwise);
  }

  private List<Compiler> signatures() {
    Bytes comments = binary.elf().content(".comment");
    List<Compiler> found = new ArrayList<>();
    for (String comment : comments.string(0, comments.size()).split("\0", -1)) {
      Compiler compiler = Compiler.signing(comment);
      if (compiler != null) {
        found.add(compiler);
      }
    }
    return found;
  }
}
