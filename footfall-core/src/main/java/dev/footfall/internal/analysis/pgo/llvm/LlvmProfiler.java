package dev.footfall.internal.analysis.pgo.llvm;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.analysis.pgo.binary.Addresses;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.pgo.binary.VtableLoad;
import dev.footfall.internal.analysis.pgo.context.CodeSizes;
import dev.footfall.internal.analysis.pgo.context.ContextFinisher;
import dev.footfall.internal.analysis.pgo.context.ContextProfile;
import dev.footfall.internal.analysis.pgo.context.ContextTree;
import dev.footfall.internal.analysis.pgo.context.RepeatedCalls;
import dev.footfall.internal.analysis.pgo.counting.BinaryCounts;
import dev.footfall.internal.analysis.pgo.counting.BranchCheck;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.model.branches.CountSummary;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.LlvmSettings;
import dev.footfall.internal.model.branches.NamedContexts;
import dev.footfall.internal.model.branches.SourceProfile;
import dev.footfall.internal.model.branches.SourceProfile.Trait;
import dev.footfall.internal.model.branches.UnsymbolizedContexts;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.symbols.Symbol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes the best profile for LLVM that the binary and the samples allow: of pseudo-probes if it has
 * them, else of lines, and by context if the samples have callers. Use it once.
 */
public final class LlvmProfiler {

  private static final String FLOW_SENSITIVE_MARK = "__llvm_fs_discriminator__";

  private final ProfiledBinary target;
  private final LlvmSettings settings;
  private final int threads;
  private final Dialect dialect;
  private final BranchCounts counts;
  private final ContextCounts contexts;
  private final NamedContexts named;

  /** The file that has the pseudo-probes, if they are to be used. */
  private final @Nullable ElfFile probes;

  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

  public LlvmProfiler(
      ProfiledBinary target,
      BranchCounts executed,
      BinaryCounts all,
      NamedContexts written,
      LlvmSettings settings,
      int threads) {
    this.target = target;
    this.settings = settings;
    this.threads = threads;
    boolean flowSensitive = target.binary().addressOf(FLOW_SENSITIVE_MARK) != -1;
    dialect = flowSensitive ? Dialect.LLVM_FLOW_SENSITIVE : Dialect.LLVM;
    if (flowSensitive) {
      traits.add(Trait.FLOW_SENSITIVE);
    }
    boolean keepsContexts =
        settings.chains != LlvmSettings.Chains.MERGED
            && settings.chains != LlvmSettings.Chains.UNREAD;
    probes = settings.probes ? ProfiledBinary.probesOf(target.binary()) : null;
    named = keepsContexts && probes == null ? written : new NamedContexts();
    BranchCounts ofNamed = named.counts().merged();
    ContextCounts found = withUnchained(all, executed.without(ofNamed));
    counts = found.isEmpty() ? executed : found.merged();
    if (!found.isEmpty()) {
      counts.addAll(ofNamed);
    }
    contexts = keepsContexts ? found : new ContextCounts();
  }

  /** What came with no call chain has no callers. Empty if nothing has a context. */
  private ContextCounts withUnchained(BinaryCounts all, BranchCounts executed) {
    if (all.contexts.isEmpty() && named.counts().isEmpty()) {
      return all.contexts;
    }
    ContextCounts sum = new ContextCounts();
    sum.addAll(executed.without(BranchCheck.withoutStubs(all.chained, target.code())));
    if (sum.isEmpty()) {
      return all.contexts;
    }
    sum.addAll(all.contexts);
    return sum;
  }

  private boolean hasContexts() {
    return !contexts.isEmpty() || !named.counts().isEmpty();
  }

  /** The counts without the samples whose call chain was in doubt. */
  public BranchCounts counts() {
    return counts;
  }

  /** Null if there are no contexts. */
  public @Nullable UnsymbolizedContexts unsymbolized() {
    if (!hasContexts()) {
      return null;
    }
    return probes != null
        ? new UnsymbolizedContexts.OfCalls(shortened())
        : new UnsymbolizedContexts.OfLines(
            lineContexts(target.requireDwarf(), new ContextTree(settings)).named());
  }

  private LineContexts lineContexts(Dwarf dwarf, ContextTree tree) {
    LineContexts lines = new LineContexts(target, dwarf, dialect, tree);
    lines.add(contexts);
    lines.named().addAll(named);
    return lines;
  }

  /** Only a profile of lines without contexts has a place for vtable {@code loads}. */
  public SourceProfile profile(List<VtableLoad> loads, Diagnostics diagnostics) {
    if (probes != null) {
      ContextCounts shortened = shortened();
      long[] reached = reached(shortened);
      ProbedFunctions code = new ProbedFunctions(target, probes, reached);
      if (code.probes.size() > 0) {
        traits.add(Trait.PROBES);
        if (code.hasStrayProbes()) {
          diagnostics.warn(
              target.name()
                  + ": clang misplaced the pseudo-probes of the cold code that it split off, so some"
                  + " get other code's counts; record a build without -fsplit-machine-functions");
        }
        return contexts.isEmpty()
            ? ofProbes(code)
            : ofProbeContexts(code, shortened, reached, diagnostics);
      }
      if (!target.binary().hasAllSymbols()) {
        throw target.failure(
            "is stripped, and its pseudo-probes count from its symbols;"
                + " give the unstripped binary, or --debug-binary");
      }
      diagnostics.warn(
          target.name()
              + ": no sampled function has pseudo-probes, so the profile is of lines;"
              + " build every file with -fpseudo-probe-for-profiling");
    }
    Dwarf dwarf = target.requireDwarf();
    boolean keepsLoads = !loads.isEmpty() && settings.chains != LlvmSettings.Chains.USED;
    return !hasContexts() || keepsLoads ? ofLines(dwarf, loads) : ofLineContexts(dwarf);
  }

  private SourceProfile ofLines(Dwarf dwarf, List<VtableLoad> loads) {
    long[] unsampled = settings.zeroForAllFunctions ? allFunctions() : new long[0];
    SourceProfile lines =
        new SourceProfiler(target, dwarf, dialect, counts, unsampled, threads).profile(loads);
    traits.addAll(lines.traits());
    return withoutContexts(lines.functions());
  }

  private SourceProfile ofProbes(ProbedFunctions code) {
    return withoutContexts(ProbeProfiler.profile(code, counts, settings.zeroForAllFunctions));
  }

  private SourceProfile withoutContexts(Collection<FunctionCounts> found) {
    List<FunctionCounts> functions = new ArrayList<>(found);
    if (settings.totalsFromCounts) {
      functions.forEach(FunctionCounts::sumUpTotals);
    }
    if (settings.trimCold) {
      long coldCount = settings.coldCountIn(CountSummary.of(functions));
      functions.removeIf(function -> function.total() < coldCount);
    }
    return finish(functions);
  }

  private SourceProfile ofProbeContexts(
      ProbedFunctions code, ContextCounts shortened, long[] reached, Diagnostics diagnostics) {
    ContextTree tree = new ContextTree(settings);
    TailCalls tailCalls =
        settings.inferTailCalls ? new TailCalls(code, target.code(), counts.branches()) : null;
    CodeSizes sizes = new CodeSizes(tree);
    chargeAndMeasure(
        () -> ProbeContexts.charge(shortened, code, tailCalls, tree),
        () -> {
          if (!SizeReader.addProbed(reached, code, target.binary().dwarf(), threads, sizes)) {
            diagnostics.warn(
                target.name()
                    + ": its debug information does not tell the sizes of all functions, which decide"
                    + " what is inlined; build with -gline-tables-only -fdebug-info-for-profiling, or -g");
          }
        });
    return withContexts(tree, sizes);
  }

  private SourceProfile ofLineContexts(Dwarf dwarf) {
    ContextTree tree = new ContextTree(settings);
    long[] reached = reached(new ContextCounts());
    FunctionsByName table = new FunctionsByName(dwarf, reached, threads);
    CodeSizes sizes = new CodeSizes(tree);
    chargeAndMeasure(
        () ->
            lineContexts(dwarf, tree)
                .charge(address -> table.calleeAt(address, target.code(), dialect)),
        () -> SizeReader.addCode(reached, table, dwarf, false, sizes));
    for (ContextProfile profile : tree.profiles()) {
      if (settings.totalsFromCounts) {
        profile.counts().sumUpTotals();
      }
      profile.counts().raiseToCalls();
    }

    return withContexts(tree, sizes);
  }

  /** Does both side by side, and measures only if the pre-inliner will ask for sizes. */
  private void chargeAndMeasure(Runnable charge, Runnable measure) {
    boolean needsSizes = settings.preInline && settings.costInBytes;
    Parallel.forEach(threads, needsSizes ? 2 : 1, job -> (job == 0 ? charge : measure).run());
  }

  private SourceProfile withContexts(ContextTree tree, CodeSizes sizes) {
    if (settings.preInline) {
      traits.add(Trait.PRE_INLINED);
    }
    if (!settings.nested) {
      traits.add(Trait.CONTEXTS);
    }
    return finish(new ArrayList<>(ContextFinisher.finish(tree, sizes, settings)));
  }

  private SourceProfile finish(List<FunctionCounts> functions) {
    functions.removeIf(function -> dialect.isAmbiguous(function.name()));
    for (FunctionCounts function : functions) {
      function.removeInlined(dialect::isAmbiguous);
      if (settings.markAllPreInlined) {
        function.forEachInstance(instance -> instance.mark(FunctionCounts.SHOULD_BE_INLINED));
        traits.add(Trait.PRE_INLINED);
      }
    }
    if (settings.hashedNames) {
      traits.add(Trait.HASHED_NAMES);
    }
    return SourceProfile.of(functions, traits).listing(settings.symbolList ? symbols() : List.of());
  }

  private List<String> symbols() {
    FunctionsByName table = new FunctionsByName(target.requireDwarf(), allFunctions(), threads);
    Set<String> names = new TreeSet<>();
    SymbolTable symbols = target.binary().fullestSymbols();
    for (int i = 0; i < symbols.count(); i++) {
      if (symbols.type(i) == SymbolTable.FUNCTION && symbols.size(i) > 0 && symbols.isDefined(i)) {
        FunctionsByName.Entry function = table.at(symbols.value(i));
        if (function != null) {
          names.add(function.name());
        } else if (traits.contains(Trait.PROBES)) {
          names.add(dialect.canonical(symbols.name(i)));
        }
      }
    }
    return List.copyOf(names);
  }

  private long[] allFunctions() {
    return target.binary().functions().stream().mapToLong(Symbol::address).toArray();
  }

  /** The contexts with recursion and depth cut down, before any inlined frame is known. */
  private ContextCounts shortened() {
    int depth =
        Integer.compareUnsigned(settings.maxDepth, settings.maxCallDepth) < 0
            ? settings.maxDepth
            : settings.maxCallDepth;
    ContextCounts result = new ContextCounts();
    result.addAll(
        contexts,
        context ->
            result.context(
                RepeatedCalls.shorten(
                    contexts.calls(context, ContextCounts.MOST_CALLS),
                    settings.recursionSize,
                    depth)));
    return result;
  }

  /** An address in each function that ran, was called, or is among these callers. */
  private long[] reached(ContextCounts callers) {
    LongHashSet addresses = new LongHashSet();
    counts.ranges().forEach((first, _, _) -> addresses.add(first));
    counts.branches().forEach((from, to, _) -> addresses.addAll(from, to));
    callers.forEachCall(addresses::add);
    return Addresses.ascending(new LongArrayList(addresses));
  }
}
