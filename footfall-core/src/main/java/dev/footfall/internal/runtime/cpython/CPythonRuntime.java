package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.CostKinds;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.RecordedRuntime;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.runtime.named.RecordedFrames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CPython, whose frames are read from outside while it is recorded. */
public final class CPythonRuntime implements LanguageRuntime {
  @Override
  public boolean isStartedBy(Invocation command) {
    return isPython(command.interpreter(CPythonRuntime::isPython).tellingName());
  }

  @Override
  public boolean runsIn(ProcessMaps process) {
    return isPython(Text.baseName(process.regions().getFirst().path()));
  }

  @Override
  public Watcher newWatcher(boolean mayChangeProcess) {
    return new PythonWatcher();
  }

  @Override
  public @Nullable RecordedRuntime read(PerfData recording, Diagnostics diagnostics) {
    return RecordedFrames.of(recording, FrameNames.TABLE, diagnostics);
  }

  @Override
  public void rehearse() {
    PythonWatcher.rehearse();
  }

  @Override
  public String language() {
    return "python";
  }

  @Override
  public boolean isInLanguage(Frame frame, CodeFile file) {
    return frame.function().startsWith(FrameNames.PREFIX)
        || frame.function().equals(FrameNames.UNREAD);
  }

  @Override
  public boolean isPlumbing(Frame frame, CodeFile file) {
    return PythonRoles.isPlumbing(frame.function(), file);
  }

  @Override
  public FrameRole roleOf(String function, CodeFile file) {
    return PythonRoles.of(function, file);
  }

  @Override
  public CostKinds costKinds() {
    return new CostKinds(List.of(), List.of("gc_collect_main", "_PyGC_Collect", "_Py_RunGC"));
  }

  @Override
  public String dumpCommand() {
    return "python -X perf_jit";
  }

  static boolean isPython(String program) {
    return program.startsWith("python") && program.matches("python(3[.0-9]*[dt]*)?");
  }
}
