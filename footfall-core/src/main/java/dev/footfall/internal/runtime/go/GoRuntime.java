package dev.footfall.internal.runtime.go;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.CallingConvention;
import dev.footfall.internal.runtime.CostKinds;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.RecordedRuntime;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.FunctionTable;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.internal.unwind.Cut;
import dev.footfall.internal.unwind.FrameStepper;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Go, whose code is all in files, but runs on stacks that it moves and switches between. */
public final class GoRuntime implements LanguageRuntime, RecordedRuntime {
  /** Which files are Go's is found out only when a stack leads into them. */
  @Override
  public RecordedRuntime read(PerfData recording, Diagnostics diagnostics) {
    return this;
  }

  @Override
  public Watcher newWatcher(boolean mayChangeProcess) {
    return new GoWatcher();
  }

  @Override
  public FrameStepper newStepper(Abi abi) {
    return new GoStepper(new LateCallers());
  }

  @Override
  public List<Cut> cuts() {
    return List.of(GoStepper.OTHER_STACK);
  }

  @Override
  public @Nullable FunctionTable functionTableIn(ElfFile file, Diagnostics diagnostics) {
    return GoTable.of(file, diagnostics);
  }

  @Override
  public @Nullable CallingConvention conventionIn(Binary binary, Isa isa) {
    GoAbi abi = GoAbi.of(binary.elf());
    return abi != null && GoTable.isGo(binary.elf()) ? GoConvention.of(binary, abi) : null;
  }

  @Override
  public String language() {
    return "go";
  }

  @Override
  public boolean isInLanguage(Frame frame, CodeFile file) {
    return file.kind() == CodeKind.NATIVE && GoPlumbing.isGo(frame);
  }

  @Override
  public boolean isPlumbing(Frame frame, CodeFile file) {
    return GoPlumbing.isPlumbing(frame);
  }

  @Override
  public CostKinds costKinds() {
    return new CostKinds(
        List.of(),
        List.of(
            "runtime.gcBgMarkWorker",
            "runtime.gcAssistAlloc",
            "runtime.gcDrain",
            "runtime.gcStart",
            "runtime.bgsweep",
            "runtime.bgscavenge"));
  }

  @Override
  public FrameRole roleOf(String function, CodeFile file) {
    return GoRoles.ROLES.of(function, FrameRole.PROGRAM);
  }
}
