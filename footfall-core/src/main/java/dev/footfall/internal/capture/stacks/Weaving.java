package dev.footfall.internal.capture.stacks;

import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.FrameWeaver;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.unwind.StackMemory;
import dev.footfall.internal.unwind.Unwinder;
import dev.footfall.internal.unwind.WalkedStack;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Unwinds a stack, and has the {@link FrameWeaver} of its process add to it, if there is one. */
final class Weaving {
  private final List<FrameWeaver> weavers = new ArrayList<>();
  private final WalkedStack walked = new WalkedStack(CallGraph.abi());
  private final Unwinder unwinder;

  Weaving(List<Watcher> runtimes, Unwinder unwinder) {
    this.unwinder = unwinder;
    for (Watcher watcher : runtimes) {
      FrameWeaver weaver = watcher.newWeaver();
      if (weaver != null) {
        weavers.add(weaver);
      }
    }
  }

  @Nullable FrameWeaver weaverOf(int pid) {
    for (int i = 0; i < weavers.size(); i++) {
      if (weavers.get(i).weaves(pid)) {
        return weavers.get(i);
      }
    }
    return null;
  }

  /** See {@link FrameWeaver#stackOf}. */
  @Nullable StackMemory stackOf(Sample sample) {
    FrameWeaver weaver = weaverOf(sample.pid());
    return weaver == null ? null : weaver.stackOf(sample);
  }

  Unwinder.End unwind(Sample sample, @Nullable StackMemory source, LongConsumer chain) {
    FrameWeaver weaver = weaverOf(sample.pid());
    if (weaver == null) {
      return unwinder.unwind(sample, sample.time(), source, chain);
    }
    Unwinder.End end = walked.walk(unwinder, sample, source);
    weaver.weave(sample, walked, chain);
    return end;
  }
}
