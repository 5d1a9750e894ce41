package dev.footfall.internal.runtime;

import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.unwind.StackMemory;
import dev.footfall.internal.unwind.WalkedStack;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts the frames that an interpreter keeps outside the native stack in their place among the
 * native ones, while recording. The thread that calls its {@link Watcher} calls it.
 */
public interface FrameWeaver {
  /** Whether it has frames for a process. */
  boolean weaves(int pid);

  /** The stack that goes with a sample that {@link Watcher#complete} has just made, or null. */
  @Nullable StackMemory stackOf(Sample sample);

  /** Gives {@code chain} all frames, leaf first. For {@code wall}, the thread is still blocked. */
  void weave(Sample sample, WalkedStack walked, LongConsumer chain);
}
