package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.RuntimeHook;
import org.jspecify.annotations.Nullable;

/** CPython, which from 3.12 on is asked for a JIT dump when it is launched. */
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
  public @Nullable RuntimeHook tune(Invocation command, Diagnostics diagnostics) {
    return PythonOptions.addTo(command, diagnostics);
  }

  @Override
  public FrameRole roleOf(String function, CodeFile file) {
    return PythonRoles.of(function, file);
  }

  @Override
  public String dumpCommand() {
    return "python -X perf_jit";
  }

  static boolean isPython(String program) {
    return program.startsWith("python") && program.matches("python(3[.0-9]*[dt]*)?");
  }
}
