package dev.footfall.internal.analysis.script;

import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.recording.CallStack;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.WallFrames;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.script.ListedEvent;
import dev.footfall.internal.model.script.ListedSample;
import dev.footfall.internal.model.script.Site;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.Origin;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.perfdata.BranchFlags;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.unwind.LeafCallers;
import dev.footfall.internal.unwind.Unwinder.End;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows a recording's current sample with names. */
final class NamedSample implements ListedSample {
  /** By the kernel's number for them. */
  private static final List<String> BRANCH_KINDS =
      List.of(
          "",
          "COND",
          "UNCOND",
          "IND",
          "CALL",
          "IND_CALL",
          "RET",
          "SYSCALL",
          "SYSRET",
          "COND_CALL",
          "COND_RET",
          "ERET",
          "IRQ",
          "SERROR",
          "NO_TX",
          "");

  private final Sample sample;
  private final Sites sites;
  private final CurrentSample recorded;
  private final CallStack callStack;
  private final Lazy<Traces> traces;
  private ListedEvent event;
  private long period;
  private long moment;
  private long[] addresses = new long[256];
  private Site[] frames = new Site[256];
  private int depth;
  private End end = End.WHOLE;

  NamedSample(Recording recording, CurrentSample recorded, Sites sites, ListedEvent first) {
    this.recorded = recorded;
    this.sample = recorded.fields();
    this.sites = sites;
    this.callStack = new CallStack(recording);
    this.traces = new Lazy<>(() -> new Traces(recording.data(), recording.diagnostics()));
    this.event = first;
  }

  /** Shows the sample as one of {@code shown}, which may be a counter that was read with it. */
  void moveTo(ListedEvent shown, long count) {
    event = shown;
    period = count;
    moment = recorded.moment();
    depth = 0;
    end = End.WHOLE;
  }

  /** Why unwinding stopped. */
  End end() {
    return end;
  }

  String whyCut() {
    return callStack.whyCut();
  }

  void readAddress() {
    if (!beginWithReason()) {
      add(sample.ip(), sample.cpuMode(), Sites.Use.INSTRUCTION);
    }
  }

  /** Starts a stack. Returns whether it has a first frame, which says why its thread waited. */
  private boolean beginWithReason() {
    depth = 0;
    CodeObject reason = WallFrames.leafOf(sample);
    if (reason != null) {
      addresses[0] = 0;
      frames[depth++] = sites.of(reason);
    }
    return reason != null;
  }

  /** The chain as it was recorded, and then the user part if that has to be worked out. */
  void readChain() {
    if (beginWithReason() && !WallFrames.hasStack(sample)) {
      return;
    }
    boolean rebuilt = callStack.rebuildsUserPart(sample);
    CpuMode mode = CpuMode.USER;
    Sites.Use use = Sites.Use.INSTRUCTION;
    for (int i = 0; i < sample.callChainLength(); i++) {
      long entry = sample.callChain(i);
      if (CpuMode.isMarker(entry)) {
        mode = CpuMode.ofMarker(entry);
        use = Sites.Use.INSTRUCTION;
      } else if (!rebuilt || mode != CpuMode.USER) {
        add(entry, mode, use);
        boolean isLeaf = mode == CpuMode.USER && use == Sites.Use.INSTRUCTION;
        use = Sites.Use.RETURN_ADDRESS;
        long caller = isLeaf ? callStack.callerOfLeaf(sample, entry) : LeafCallers.NONE;
        if (caller != LeafCallers.NONE) {
          add(caller, mode, use);
        }
      }
    }
    if (rebuilt) {
      addRebuiltPart();
    }
  }

  /** As the function filters see it, which is with any callers even if none are shown. */
  void readWholeStack() {
    readChain();
    if (depth == 0) {
      readAddress();
    }
  }

  void keepInnermost(int most) {
    depth = Math.min(depth, most);
  }

  private void addRebuiltPart() {
    callStack.read(sample);
    end = callStack.end();
    for (int level = 0; level < callStack.depth(); level++) {
      if (callStack.mode(level) == CpuMode.USER) {
        add(callStack.address(level), CpuMode.USER, Sites.Use.UNWOUND);
      }
    }
  }

  private void add(long address, CpuMode mode, Sites.Use use) {
    if (depth == frames.length) {
      addresses = Arrays.copyOf(addresses, 2 * depth);
      frames = Arrays.copyOf(frames, 2 * depth);
    }
    addresses[depth] = address;
    frames[depth++] = sites.at(sample.pid(), mode, moment, address, use);
  }

  @Override
  public ListedEvent event() {
    return event;
  }

  @Override
  public Origin origin() {
    return new Origin(
        recorded.thread().command(), sample.pid(), sample.tid(), sample.cpu(), sample.time());
  }

  @Override
  public long period() {
    return period;
  }

  @Override
  public long weight() {
    return sample.weight();
  }

  @Override
  public String trace() {
    return traces.get().of(sample, this::kernelFunction);
  }

  private @Nullable String kernelFunction(long address) {
    Site site = sites.at(sample.pid(), CpuMode.KERNEL, moment, address, Sites.Use.INSTRUCTION);
    return site.function() == null ? null : site.function() + "+" + Text.hex(site.symbolOffset());
  }

  @Override
  public long dataAddress() {
    return sample.dataAddress();
  }

  @Override
  public @Nullable Site dataSite() {
    return sample.event().isPageFault() || (!isClock() && dataAddress() != 0)
        ? sites.at(sample.pid(), CpuMode.UNKNOWN, moment, dataAddress(), Sites.Use.DATA)
        : null;
  }

  private boolean isClock() {
    return sample.event().unit().equals(Metric.NANOSECONDS);
  }

  @Override
  public int depth() {
    return depth;
  }

  @Override
  public long address(int level) {
    return addresses[level];
  }

  @Override
  public Site site(int level) {
    return frames[level];
  }

  @Override
  public int branchCount() {
    return sample.branchCount();
  }

  @Override
  public Branch branch(int index) {
    BranchFlags flags = sample.branchFlags(index);
    return new Branch(
        sample.branchFrom(index),
        sample.branchTo(index),
        flags.predicted() ? 'P' : flags.mispredicted() ? 'M' : '-',
        flags.inTransaction(),
        flags.aborted(),
        flags.cycles(),
        BRANCH_KINDS.get(sample.branchKind(index)));
  }

  @Override
  public Site branchSite(long address) {
    return sites.at(sample.pid(), CpuMode.UNKNOWN, moment, address, Sites.Use.INSTRUCTION);
  }
}
