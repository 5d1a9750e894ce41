package dev.footfall.internal.runtime.hotspot.entry;

import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.jitdump.DumpDialect;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.GivenName;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.AllocationSource;
import dev.footfall.internal.runtime.CostKinds;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.LiveCodeCache;
import dev.footfall.internal.runtime.RecordedRuntime;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.journal.RecordedJvms;
import dev.footfall.internal.runtime.hotspot.stack.ImageOfJvms;
import dev.footfall.internal.runtime.hotspot.stack.JavaCuts;
import dev.footfall.internal.runtime.hotspot.stack.JavaStepper;
import dev.footfall.internal.runtime.hotspot.watch.JvmWatcher;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.internal.unwind.Cut;
import dev.footfall.internal.unwind.FrameStepper;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** HotSpot, whose code is read from its memory and kept in the recording's journal. */
public final class HotSpotRuntime implements LanguageRuntime {
  @Override
  public boolean isStartedBy(Invocation command) {
    return JavaCommand.of(command) != JavaCommand.NONE;
  }

  @Override
  public boolean runsIn(ProcessMaps process) {
    return HotSpot.isJvm(process);
  }

  @Override
  public void tune(Invocation command) {
    JavaCommand.of(command).addOptionsTo(command);
  }

  @Override
  public Watcher newWatcher(boolean mayChangeProcess) {
    return new JvmWatcher(mayChangeProcess);
  }

  @Override
  public AllocationSource allocationSource() {
    return new JvmAllocations();
  }

  @Override
  public void rehearse() {
    JvmWatcher.rehearse();
  }

  @Override
  public @Nullable RecordedRuntime read(PerfData recording, Diagnostics diagnostics) {
    RecordedJvms jvms = RecordedJvms.of(recording, diagnostics);
    return jvms.isEmpty() ? null : new Recorded(jvms, new Lazy<>(jvms::unwindingImage));
  }

  @Override
  public List<Cut> cuts() {
    return JavaCuts.ALL;
  }

  @Override
  public @Nullable LiveCodeCache openCodeCache(ProcessMaps process) {
    return runsIn(process) ? new JvmCodeCache(HotSpot.open(process.pid())) : null;
  }

  @Override
  public DumpDialect dumpDialect() {
    return new JvmtiDialect();
  }

  @Override
  public CostKinds costKinds() {
    return new CostKinds(
        List.of("C1 Compiler", "C2 Compiler", "JVMCI", "CompileBroker::"),
        List.of(
            "GC Thread",
            "G1 ",
            "ZWorker",
            "ZDriver",
            "ZDirector",
            "XWorker",
            "Shenandoah",
            "ConcurrentGCThread::",
            "VM_G1",
            "VM_GenCollect",
            "VM_Serial",
            "VM_ParallelGC",
            "VM_ParallelCollect"));
  }

  @Override
  public String stableName(String function) {
    return HiddenClasses.NUMBERS.matcher(function).replaceAll("");
  }

  @Override
  public String language() {
    return "java";
  }

  @Override
  public boolean isInLanguage(Frame frame, CodeFile file) {
    return file.kind() == CodeKind.JIT && JavaPlumbing.isMethod(frame);
  }

  @Override
  public boolean isPlumbing(Frame frame, CodeFile file) {
    return JavaPlumbing.isPlumbing(frame, file);
  }

  @Override
  public FrameRole roleOf(String function, CodeFile file) {
    return JavaRoles.of(function, file);
  }

  @Override
  public String namedByRecorder() {
    return "a JVM";
  }

  /** A class of its own, so that the pattern is compiled only when it is needed. */
  private static final class HiddenClasses {
    /** As in {@code $$Lambda$14/0x00007f3c} and {@code LambdaForm$MH/0x00007f3c}. */
    static final Pattern NUMBERS =
        Pattern.compile("(?<=\\$\\$Lambda)\\$\\d+|[/.]0x\\p{XDigit}{8,}");
  }

  private record Recorded(RecordedJvms jvms, Lazy<CodeImage> unwindingImage)
      implements RecordedRuntime {
    @Override
    public void addTo(CodeImageBuilder image) {
      jvms.addTo(image);
    }

    @Override
    public List<GivenName> threadNames() {
      return jvms.threadNames();
    }

    @Override
    public FrameStepper newStepper(Abi abi) {
      return new JavaStepper(new ImageOfJvms(unwindingImage.get()), abi);
    }
  }
}
