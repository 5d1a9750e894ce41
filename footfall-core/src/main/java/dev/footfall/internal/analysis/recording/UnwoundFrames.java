package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.analysis.jit.SampleFrames;
import dev.footfall.internal.perfdata.Sample;

/** A {@link CallStack}, for the JIT analysis, which cannot depend on this package. */
final class UnwoundFrames implements SampleFrames {
  private final CallStack stack;

  UnwoundFrames(Recording recording) {
    stack = new CallStack(recording);
  }

  @Override
  public void read(Sample sample) {
    stack.read(sample);
  }

  @Override
  public int depth() {
    return stack.depth();
  }

  @Override
  public long address(int level) {
    return stack.address(level);
  }
}
