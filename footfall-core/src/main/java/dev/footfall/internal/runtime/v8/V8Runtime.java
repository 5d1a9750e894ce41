package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.jitdump.DumpDialect;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.RuntimeHook;
import org.jspecify.annotations.Nullable;

/** V8 in node, which is asked for a JIT dump when it is launched. */
public final class V8Runtime implements LanguageRuntime {
  @Override
  public boolean isStartedBy(Invocation command) {
    return isNode(command.interpreter(V8Runtime::isNode).tellingName());
  }

  @Override
  public boolean runsIn(ProcessMaps process) {
    return isNode(Text.baseName(process.regions().getFirst().path()));
  }

  @Override
  public @Nullable RuntimeHook tune(Invocation command, Diagnostics diagnostics) {
    return NodeOptions.addTo(command, diagnostics);
  }

  @Override
  public DumpDialect dumpDialect() {
    return new V8Dialect();
  }

  @Override
  public String stableName(String function) {
    return V8Names.withoutPosition(function);
  }

  @Override
  public String dumpCommand() {
    return "node --perf-prof";
  }

  static boolean isNode(String program) {
    return program.startsWith("node") && program.matches("node(js)?-?[0-9]*");
  }
}
