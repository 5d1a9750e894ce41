package dev.footfall.internal.analysis.pgo.llvm;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.analysis.pgo.binary.Addresses;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.PseudoProbes;
import dev.footfall.internal.elf.PseudoProbes.Instance;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.FunctionGuid;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions of a binary with pseudo-probes, and the probes of those that were reached. */
final class ProbedFunctions implements PseudoProbes.Symbols {
  /** The symbols that name a piece of a function, at which no call arrives. */
  private static final Pattern PIECE = Pattern.compile("\\.(cold|warm|eh|__part\\.\\d+)$");

  private static final Pattern CLONE =
      Pattern.compile("(\\.(llvm|part|isra|constprop|lto_priv|specialized)\\.\\d+)+$");

  /** The symbols of one name, but for their suffixes. Functions are compared by identity. */
  static final class Function {
    final String name;

    /** Its symbols, aliases too. */
    final List<String> symbols = new ArrayList<>(1);

    @Nullable String calledAs;

    Function(String name) {
      this.name = name;
    }
  }

  /** The code of one symbol. */
  record Part(Function function, long start, long end, boolean isEntry) {}

  final PseudoProbes probes;

  private final Set<Function> reached = new HashSet<>();

  /**
   * What the functions that were reached may be called, and those of the names that have probes.
   */
  private final Set<String> reachedNames = new HashSet<>();

  private final Set<String> probedNames = new HashSet<>();
  private final List<Part> parts = new ArrayList<>();
  private final BitSet misplaced = new BitSet();
  private boolean hasSplitFunctions;
  private final RangeIndex index;
  private final LongObjectHashMap<LongArrayList> addressesByGuid = new LongObjectHashMap<>();

  ProbedFunctions(ProfiledBinary target, ElfFile holder, long[] addresses) {
    index = readSymbols(target.binary().fullestSymbols());
    for (long address : addresses) {
      Function function = functionAt(address);
      if (function != null) {
        reached.add(function);
      }
    }
    reached.forEach(function -> reachedNames.addAll(namesOf(function)));
    probes =
        new PseudoProbes(
            holder.content(PseudoProbes.SECTION), holder.content(PseudoProbes.DESCRIPTORS), this);
    for (int i = 0; i < probes.size(); i++) {
      misplaced.set(i, !target.code().isInstruction(probes.get(i).address()));
    }
    probes.instances().forEach(each -> probedNames.add(each.outermost().function().name()));
  }

  /** The calls that an instance is inlined at, innermost first. A lost one is at 0. */
  static List<CallFrame> callers(Instance instance) {
    List<CallFrame> callers = new ArrayList<>();
    for (Instance at = instance, up; (up = at.caller()) != null; at = up) {
      callers.add(new CallFrame(up.function().name(), at.call(), 0));
    }
    return callers;
  }

  /** Whether the probe at an index lies between instructions, as some of a split function do. */
  boolean isMisplaced(int probe) {
    return misplaced.get(probe);
  }

  /**
   * Whether clang split functions and lost track of their probes. It counts those of a cold part
   * from the hot part's start, so they land in whatever code lies there.
   */
  boolean hasStrayProbes() {
    return hasSplitFunctions && !misplaced.isEmpty();
  }

  @Nullable Part partAt(long address) {
    long number = index.find(address);
    return number == RangeIndex.NONE ? null : parts.get((int) number);
  }

  @Nullable Function functionAt(long address) {
    Part part = partAt(address);
    return part == null ? null : part.function;
  }

  /** The function that starts at an address, as its probes name it: a symbol may be an alias. */
  @Nullable String calleeAt(long address) {
    Part part = partAt(address);
    if (part == null || part.start != address || !part.isEntry) {
      return null;
    }
    if (part.function.calledAs == null) {
      String name =
          namesOf(part.function).stream()
              .filter(probedNames::contains)
              .findFirst()
              .orElse(part.function.name);
      part.function.calledAs = Dialect.LLVM.canonical(name);
    }
    return part.function.calledAs;
  }

  /** Each symbol, and what is left of it as its suffixes come off one by one. */
  private static List<String> namesOf(Function function) {
    List<String> names = new ArrayList<>();
    for (String symbol : function.symbols) {
      for (int end = symbol.length(); end > 0; end = symbol.lastIndexOf('.', end - 1)) {
        names.add(symbol.substring(0, end));
      }
    }
    return names;
  }

  private RangeIndex readSymbols(SymbolTable symbols) {
    Map<String, Function> functions = new HashMap<>();
    LongObjectHashMap<Part> starts = new LongObjectHashMap<>();
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    for (int i = 0; i < symbols.count(); i++) {
      // clang gives the cold part of a split function a symbol with a size and no type.
      boolean isPiece = symbols.type(i) == SymbolTable.NO_TYPE && symbols.size(i) > 0;
      if ((symbols.type(i) != SymbolTable.FUNCTION && !isPiece) || !symbols.isDefined(i)) {
        continue;
      }
      String name = symbols.name(i);
      hasSplitFunctions |= isPiece && name.endsWith(".cold");
      long start = symbols.value(i);
      long guid = FunctionGuid.of(name);
      addressesByGuid.putIfAbsent(guid, new LongArrayList(1));
      addressesByGuid.get(guid).add(start);
      if (symbols.size(i) > 0 && !starts.containsKey(start)) {
        String whole = without(PIECE, name);
        Function function = functions.computeIfAbsent(without(CLONE, whole), Function::new);
        Part part = new Part(function, start, start + symbols.size(i), whole.equals(name));
        starts.put(start, part);
        ranges.add(start, part.end, parts.size());
        parts.add(part);
      }
      if (starts.containsKey(start)) {
        starts.get(start).function.symbols.add(name);
      }
    }
    return ranges.build();
  }

  private static String without(Pattern suffix, String name) {
    return name.indexOf('.') <= 0 ? name : suffix.matcher(name).replaceFirst("");
  }

  /** Static functions may share a name. The linker keeps their probes in their order. */
  @Override
  public long address(long guid, int namesakes) {
    LongArrayList found = addressesByGuid.get(guid);
    if (found == null) {
      return PseudoProbes.UNKNOWN;
    }
    long[] addresses = Addresses.ascending(found);
    return addresses[Math.min(namesakes, addresses.length - 1)];
  }

  @Override
  public boolean wants(String function, long address) {
    return reachedNames.contains(function) && reached.contains(functionAt(address));
  }
}
