package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.jitdump.DumpDialect;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.CostKinds;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.RecordedRuntime;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.runtime.named.RecordedFrames;
import dev.footfall.internal.runtime.named.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** V8 in node, whose frames are read from its memory while it is recorded. */
public final class V8Runtime implements LanguageRuntime {
  static final TableId FRAMES = new TableId(2, "[javascript]");

  @Override
  public boolean isStartedBy(Invocation command) {
    return isEngine(command.interpreter(V8Runtime::isEngine).tellingName());
  }

  @Override
  public void rehearse() {
    V8Rehearsal.run(null);
  }

  @Override
  public Watcher newWatcher(boolean mayChangeProcess) {
    return new V8Watcher();
  }

  @Override
  public @Nullable RecordedRuntime read(PerfData recording, Diagnostics diagnostics) {
    return RecordedFrames.of(recording, FRAMES, diagnostics);
  }

  @Override
  public String language() {
    return "javascript";
  }

  @Override
  public boolean isInLanguage(Frame frame, CodeFile file) {
    return V8Plumbing.isJavaScript(frame, file);
  }

  @Override
  public boolean isPlumbing(Frame frame, CodeFile file) {
    return V8Plumbing.isPlumbing(frame, file);
  }

  @Override
  public DumpDialect dumpDialect() {
    return new V8Dialect();
  }

  @Override
  public CostKinds costKinds() {
    return new CostKinds(
        List.of(
            "v8::internal::compiler::",
            "v8::internal::maglev::",
            "v8::internal::baseline::",
            "v8::internal::OptimizingCompile",
            "v8::internal::OptimizedCompilationJob::",
            "v8::internal::Compiler::CompileOptimized",
            "v8::internal::Compiler::FinalizeTurbofan"),
        List.of(
            "v8::internal::Heap::CollectGarbage",
            "v8::internal::Scavenger",
            "v8::internal::ConcurrentMarking::",
            "v8::internal::IncrementalMarking",
            "v8::internal::MarkCompactCollector::",
            "v8::internal::MinorMarkSweep",
            "v8::internal::Sweeper::",
            "v8::internal::ArrayBufferSweeper::",
            "v8::internal::PageEvacuationJob::",
            "v8::internal::PointersUpdatingJob::"));
  }

  @Override
  public String stableName(String function) {
    return V8Names.withoutPosition(function);
  }

  @Override
  public String dumpCommand() {
    return "node --perf-prof";
  }

  /** Whether a file is named as node or its library are. */
  static boolean isEngine(String file) {
    return file.startsWith("libnode.so")
        || (file.startsWith("node") && file.matches("node(js)?-?[0-9]*"));
  }
}
