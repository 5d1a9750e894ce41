package dev.footfall.internal.analysis.pgo;

import dev.footfall.internal.analysis.pgo.Compiler.Kind;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.pgo.binary.VirtualCalls;
import dev.footfall.internal.analysis.pgo.binary.VtableLoad;
import dev.footfall.internal.analysis.pgo.bolt.BoltProfiler;
import dev.footfall.internal.analysis.pgo.counting.BinaryCounts;
import dev.footfall.internal.analysis.pgo.counting.BlockSpreader;
import dev.footfall.internal.analysis.pgo.counting.BranchCheck;
import dev.footfall.internal.analysis.pgo.counting.Verdict;
import dev.footfall.internal.analysis.pgo.gcc.GccDialect;
import dev.footfall.internal.analysis.pgo.gcc.GccProfiler;
import dev.footfall.internal.analysis.pgo.llvm.FunctionsByName;
import dev.footfall.internal.analysis.pgo.llvm.LlvmProfiler;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.model.branches.BoltProfile;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.GccProfile;
import dev.footfall.internal.model.branches.LlvmSettings;
import dev.footfall.internal.model.branches.NamedContexts;
import dev.footfall.internal.model.branches.SourceProfile;
import dev.footfall.internal.model.branches.UnsymbolizedContexts;
import dev.footfall.internal.model.branches.VirtualCall;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.symbols.Binary;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes profiles from counts, wherever those came from. Each is made on request, and fails with the
 * cause rather than be empty. Not thread-safe.
 */
public final class ProfileBuilder {

  private static final List<String> DEBUG_SECTIONS =
      List.of(".debug_abbrev", ".debug_str", ".debug_rnglists", ".debug_line");

  private final ProfiledBinary target;
  private final Binary binary;
  private final BinaryCounts counts;
  private final NamedContexts named;
  private final LlvmSettings settings;
  private final int threads;
  private final Diagnostics diagnostics;
  private final Lazy<BranchCounts> executed = new Lazy<>(this::findExecuted);
  private final Lazy<List<VtableLoad>> vtableLoads;
  private final Lazy<SourceProfile> llvm = new Lazy<>(this::buildForLlvm);
  private final Lazy<Toolchain> toolchain = new Lazy<>(this::findToolchain);
  private @Nullable SourceProfile latest;

  public ProfileBuilder(
      ProfiledBinary target,
      BinaryCounts counts,
      NamedContexts named,
      LlvmSettings settings,
      int threads,
      Diagnostics diagnostics) {
    this.target = target;
    this.binary = target.binary();
    this.counts = counts;
    this.named = named;
    this.settings = settings;
    this.threads = threads;
    this.diagnostics = diagnostics;
    vtableLoads = new Lazy<>(() -> VtableLoad.among(counts.loads, binary));
  }

  /** Starts on the code and the debug information, which can take longer than the samples. */
  public static void readAhead(ProfiledBinary target) {
    target.readAhead();
    if (target.hasProbes()) {
      return; // they take the place of most of it
    }
    Binary binary = target.binary();
    Parallel.inBackground(() -> FunctionsByName.readAhead(binary.dwarf()));
    Parallel.inBackground(() -> {
      ElfFile holder = Objects.requireNonNullElse(binary.debugFile(), binary.elf());
      DEBUG_SECTIONS.forEach(holder::content);
    });
  }

  /** Whether some counts were estimated from samples without branches. */
  public boolean isEstimated() {
    return counts.hits.size() > 0;
  }

  public SourceProfile forLlvm() {
    return llvm.get();
  }

  public GccProfile forGcc() {
    GccDialect dialect = GccDialect.of(toolchain().of(Kind.GCC).version());
    GccProfile profile =
        new GccProfiler(target, requireDwarf(Kind.GCC), dialect, counts()).profile();
    checked(Kind.GCC, profile.counts());
    return profile;
  }

  /** Its calls, from the branches or else from the call stacks of the same inputs. */
  public StackProfile forGo(Supplier<StackProfile> stacks) {
    if (!Toolchain.isLinkedByGo(binary)) {
      throw target.failure(
          "was not built by go build; without --format, its own compiler gets the profile");
    }
    CallEdges edges = new CallEdges(target);
    StackProfile calls =
        counts.branches.isEmpty() ? edges.ofStacks(stacks.get()) : edges.ofBranches(counts());
    if (calls.stackCount() == 0) {
      throw target.failure(
          "its samples show no calls; record with call stacks, as footfall record does by default");
    }
    return calls;
  }

  public Toolchain toolchain() {
    return toolchain.get();
  }

  public BuildAdvice advice() {
    return new BuildAdvice(target, toolchain());
  }

  private Toolchain findToolchain() {
    return new Toolchain(binary, executed.get().ranges());
  }

  private Dwarf requireDwarf(Kind reader) {
    Dwarf dwarf = binary.dwarf();
    if (dwarf == null) {
      throw target.failure(
          "has no debug information; " + advice().buildWith(reader) + ", or give --debug-binary");
    }
    return dwarf;
  }

  public BoltProfile forBolt() {
    requireCode();
    if (binary.elf().symbols().count() == 0) {
      throw target.failure("is stripped, and BOLT needs its symbols; give the unstripped binary");
    }
    BoltProfiler profiler = new BoltProfiler(target, CodeSpace.of(binary, diagnostics));
    if (!counts.branches.isEmpty() && isEstimated()) {
      diagnostics.warn("BOLT takes one kind of sample, so those without branches are left out");
    }
    BoltProfile profile =
        counts.branches.isEmpty()
            ? profiler.ofHits(counts.hits)
            : profiler.ofBranches(counts.branches);
    if (profile.edges().isEmpty() && profile.hits().isEmpty()) {
      throw target.failure("no samples lie in a function that has a symbol");
    }
    return profile;
  }

  private BranchCounts counts() {
    requireCode();
    return executed.get();
  }

  /** Hottest first. */
  public List<VirtualCall> virtualCalls() {
    if (vtableLoads.get().isEmpty()) {
      throw target.failure(
          counts.loadSamples == 0
              ? "there are no load samples to find its virtual calls in; give --data-access"
              : "no load sample read one of its virtual tables");
    }
    return VirtualCalls.of(vtableLoads.get(), binary);
  }

  /** For a person: what was used, and whether it is enough for the profile that was made last. */
  public List<String> verdict() {
    return new Verdict(counts, vtableLoads.get(), binary).lines(latest, executed.get());
  }

  private BranchCounts findExecuted() {
    BranchCounts all = new BranchCounts();
    all.addAll(counts.branches);
    if (isEstimated()) {
      BlockSpreader.spread(counts.hits, target, CodeSpace.of(binary, diagnostics), all);
    }
    return BranchCheck.withoutStubs(all, target.code());
  }

  /** As {@link #counts}, but a trace's keep their PLT stubs, so that they add up to what ran. */
  public BranchCounts countsToWrite() {
    if (settings.chains == LlvmSettings.Chains.MERGED) {
      return llvmProfiler().counts();
    }
    return counts.traced && counts.samples == 0 ? counts.branches : counts();
  }

  /** The counts by context, if that was asked for and the samples have call chains. */
  public @Nullable UnsymbolizedContexts contextsToWrite() {
    return settings.contextsInCounts ? llvmProfiler().unsymbolized() : null;
  }

  private LlvmProfiler llvmProfiler() {
    return new LlvmProfiler(target, counts(), counts, named, settings, threads);
  }

  private void requireCode() {
    if (executed.get().isEmpty()) {
      throw target.failure("no samples ran its code; load samples alone make no profile");
    }
  }

  private SourceProfile buildForLlvm() {
    Kind reader = toolchain().main().kind() == Kind.RUSTC ? Kind.RUSTC : Kind.CLANG;
    if (!target.hasProbes()) {
      requireDwarf(reader);
    }
    return checked(reader, llvmProfiler().profile(vtableLoads.get(), diagnostics));
  }

  private SourceProfile checked(Kind reader, SourceProfile profile) {
    if (profile.functions().isEmpty()) {
      throw target.failure(
          "has no debug information for the functions that were sampled; "
              + advice().buildWith(reader));
    }
    if (profile.functions().getFirst().total() == 0) {
      throw target.failure("its samples cover no code; each needs at least two branches in a row");
    }
    advice().check(reader, profile, diagnostics);
    latest = profile;
    return profile;
  }
}
