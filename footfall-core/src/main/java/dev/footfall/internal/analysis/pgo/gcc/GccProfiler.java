package dev.footfall.internal.analysis.pgo.gcc;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.analysis.pgo.binary.Addresses;
import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.analysis.pgo.binary.Coverage;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.pgo.gcc.GccFunctions.Source;
import dev.footfall.internal.analysis.pgo.gcc.GccNamesakes.Origin;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.DwarfFrame;
import dev.footfall.internal.dwarf.FrameWalker;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.model.branches.GccProfile;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Charges the counts of addresses to the positions that GCC looks up. The instructions of one copy
 * of a statement ran equally often, so the largest count stands. Copies share the statement's runs,
 * so they add up: clones, inlined calls, and the bodies of an unrolled loop.
 */
public final class GccProfiler {
  /** Deeper inlining is damage, and would overflow the stack of whoever walks the tree. */
  private static final int MAX_DEPTH = 500;

  /** A function or inlined call that holds an instruction, and the position in it. */
  private record Level(Die entry, Source source, int line, DwarfFrame frame) {}

  /** One copy of a position's code. {@code owner} is the entry that it is counted under. */
  private record Copy(Site site, long owner, long number) {}

  /** The functions from a top-level one down to an instruction, and the copy that it is part of. */
  private record Path(List<FunctionCounts> functions, Copy copy) {}

  /** An inlined call that is also counted as a call: its levels, and its largest count. */
  private record InlinedCall(List<Level> levels, long largest) {}

  private final CodeMap code;
  private final GccDialect dialect;
  private final BranchCounts counts;
  private final Coverage coverage;
  private final FrameWalker walker;
  private final Map<Unit, GccFunctions> units = new HashMap<>();
  private final Map<Unit, Boolean> marked = new HashMap<>();
  private final Map<Origin, FunctionCounts> functions = new HashMap<>();
  private final LongHashSet jumpTargets = new LongHashSet();
  private final Set<Site> indirectCalls = new HashSet<>();

  /** By address, how often a jump inside a function went back to its first instruction. */
  private final LongLongHashMap loopsToEntry = new LongLongHashMap();

  /** By address, how often a branch of any kind arrived. */
  private final LongLongHashMap arrivals = new LongLongHashMap();

  public GccProfiler(ProfiledBinary target, Dwarf dwarf, GccDialect dialect, BranchCounts counts) {
    this.code = target.code();
    this.dialect = dialect;
    this.counts = counts;
    coverage = new Coverage(counts.ranges());
    walker = dwarf.walkFrames();
  }

  public GccProfile profile() {
    counts.branches().forEach(this::noteArrival);
    LongArrayList reached = new LongArrayList();
    counts.ranges().forEach((first, _, _) -> reached.add(first));
    Set<Long> counted = new HashSet<>();
    for (long address : Addresses.ascending(reached)) {
      walker.moveTo(address);
      List<Die> entries = walker.entries();
      if (!entries.isEmpty() && counted.add(entries.getLast().ranges().getFirst().start())) {
        new FunctionPass(entries.getLast()).run();
      }
    }
    counts.branches().forEach(this::countCall);
    return GccNamesakes.resolve(functions, dialect);
  }

  /** Counts all of one function: GCC takes 0 to mean cold, and a missing count to mean unknown. */
  private final class FunctionPass {
    private final Die function;
    private final Map<Copy, Long> copies = new HashMap<>();
    private final Map<Long, InlinedCall> calls = new HashMap<>();
    private final StatementCopies<Copy> statements;

    FunctionPass(Die function) {
      this.function = function;
      statements = new StatementCopies<>(function.unit().lines());
    }

    void run() {
      function.ranges().forEach(this::countRange);
      if (marked.computeIfAbsent(
          function.unit(), unit -> StatementCopies.areMarkedIn(unit.lines()))) {
        statements.forEach((copy, sum) -> copies.merge(copy, sum, Math::max));
      }
      calls.values().forEach(this::countEntries);
      copies.forEach((copy, count) -> copy.site.add(count));
      GccFunctions unit = unitOf(function);
      if (!unit.isPart(function)) {
        long entry = unit.entryOf(function);
        // No run follows the newest branch of a stack, and samples without branches have only runs.
        long runs = Math.max(coverage.at(entry), arrivals.get(entry));
        top(unit.of(function)).addEntries(runs - loopsToEntry.get(entry));
      }
    }

    private void countRange(AddressRange range) {
      // A damaged range may reach gigabytes past the code, where each step is one byte.
      for (long start = range.start(), end;
          range.contains(start) && code.contains(start);
          start = end) {
        List<Level> levels = levelsAt(start);
        long next = walker.sameUntil();
        end = range.contains(next) ? Math.max(start + 1, next) : range.end();
        if (!levels.isEmpty()) {
          List<Path> paths = pathsTo(levels);
          code.forEach(
              start, end, (address, length) -> countInstruction(address, length, levels, paths));
        }
      }
      statements.endBlock(range.end());
    }

    private void countInstruction(long address, int length, List<Level> levels, List<Path> paths) {
      Level leaf = levels.getLast();
      long count = coverage.at(address);
      long runs = PairCounts.product(count, dialect.multiplicity(leaf.frame.discriminator()));
      Flow flow = code.flowAt(address);
      for (Path path : paths) {
        copies.merge(path.copy, runs, Math::max);
        path.functions.forEach(each -> each.addToTotal(PairCounts.product(count, length)));
        if (flow == Flow.INDIRECT_CALL || flow == Flow.INDIRECT_JUMP) {
          indirectCalls.add(path.copy.site);
        }
      }
      if (jumpTargets.contains(address)) {
        statements.endBlock(address);
      }
      statements.add(
          address, leaf.frame, leaf.entry.offset(), paths.stream().map(Path::copy).toList(), runs);
      if (isJump(flow) || flow == Flow.RETURN) {
        statements.endBlock(address + length);
      }
      for (int i = 1; i < levels.size(); i++) {
        if (standsAlone(levels.get(i))) {
          calls.merge(
              levels.get(i).entry.offset(),
              new InlinedCall(levels.subList(0, i + 1), count),
              (known, other) -> known.largest >= other.largest ? known : other);
        }
      }
    }

    /** Gives an inlined call's entries to the callee, and to the line of the call. */
    private void countEntries(InlinedCall call) {
      Level callee = call.levels.getLast();
      long entries =
          Math.min(call.largest, coverage.at(unitOf(callee.entry).entryOf(callee.entry)));
      top(callee.source).addEntries(entries);
      for (Path path : pathsTo(call.levels.subList(0, call.levels.size() - 1))) {
        copies.merge(path.copy, entries, Math::max);
      }
    }
  }

  private static boolean isJump(Flow flow) {
    return flow == Flow.CONDITIONAL || flow == Flow.JUMP || flow == Flow.INDIRECT_JUMP;
  }

  private void noteArrival(long from, long to, long count) {
    arrivals.addTo(to, count);
    Flow flow = code.flowAt(from);
    if (!isJump(flow)) {
      return;
    }
    jumpTargets.add(to);
    if (!code.symbolsAt(to).isEmpty()) {
      walker.moveTo(to);
      List<Die> entries = walker.entries();
      if (!entries.isEmpty() && entries.getLast().covers(from)) {
        loopsToEntry.addTo(to, count);
      }
    }
  }

  /**
   * GCC wants the targets of indirect calls alone. A direct call at the same position is one that
   * it promoted before, unless positions are whole lines.
   */
  private void countCall(long from, long to, long count) {
    Flow flow = code.flowAt(from);
    boolean isIndirect = flow == Flow.INDIRECT_CALL || flow == Flow.INDIRECT_JUMP;
    boolean mayBePromoted = flow == Flow.CALL && dialect != GccDialect.LINES;
    List<Level> callee = isIndirect || mayBePromoted ? levelsAt(to) : List.of();
    if (callee.isEmpty()
        || unitOf(callee.getFirst().entry).entryOf(callee.getFirst().entry) != to) {
      return;
    }
    for (Path path : pathsTo(levelsAt(from))) {
      if (isIndirect || indirectCalls.contains(path.copy.site)) {
        path.copy.site.addTarget(dialect.nameInProfile(callee.getFirst().source.name()), count);
      }
    }
  }

  /** Outermost first. Empty if DWARF does not say whose an instruction is. */
  private List<Level> levelsAt(long address) {
    List<DwarfFrame> frames = walker.moveTo(address);
    List<Die> entries = walker.entries();
    List<Level> levels = new ArrayList<>();
    for (int i = entries.size() - 1; i >= 0 && levels.size() < MAX_DEPTH; i--) {
      Die entry = entries.get(i);
      Source source = unitOf(entry).of(entry);
      if (source.name().isEmpty()) {
        break;
      }
      // The part that was split off a function is often inlined back, as a call from its first
      // line.
      if (!levels.isEmpty()
          && levels.getLast().source.equals(source)
          && levels.getLast().line == 0) {
        entry = levels.removeLast().entry;
      }
      int line = CallFrame.lineOffset(frames.get(i).line(), source.firstLine());
      levels.add(new Level(entry, source, line, frames.get(i)));
    }
    return levels;
  }

  /**
   * Every place at which the next build may look for an instruction's count. It does not split
   * functions before it reads the profile, so it inlines none that was split.
   */
  private List<Path> pathsTo(List<Level> levels) {
    List<Path> paths = new ArrayList<>();
    for (int root = levels.size() - 1; root >= 0; root--) {
      if (root == 0 || standsAlone(levels.get(root))) {
        paths.add(pathFrom(levels, root));
      }
      if (levels.get(root).source.isSplit()) {
        break;
      }
    }
    return paths;
  }

  /** Whether an inlined call's counts go to the callee's own profile. */
  private boolean standsAlone(Level call) {
    return call.source.isSplit() || (!dialect.movesInlinedCounts() && call.source.isUnique());
  }

  private Path pathFrom(List<Level> levels, int root) {
    List<FunctionCounts> path = new ArrayList<>(List.of(top(levels.get(root).source)));
    long number = 0;
    for (int i = root; ; i++) {
      Level level = levels.get(i);
      Site site = path.getLast().site(level.line, dialect.base(level.frame.discriminator()));
      number = number * 2053 + dialect.copy(level.frame.discriminator());
      if (i == levels.size() - 1) {
        return new Path(path, new Copy(site, levels.get(root).entry.offset(), number));
      }
      path.add(site.inline(dialect.nameInProfile(levels.get(i + 1).source.name())));
    }
  }

  private FunctionCounts top(Source source) {
    return functions.computeIfAbsent(
        new Origin(source.name(), source.file(), source.firstLine()),
        _ -> new FunctionCounts(dialect.nameInProfile(source.name())));
  }

  private GccFunctions unitOf(Die entry) {
    return units.computeIfAbsent(entry.unit(), unit -> new GccFunctions(unit, code));
  }
}
