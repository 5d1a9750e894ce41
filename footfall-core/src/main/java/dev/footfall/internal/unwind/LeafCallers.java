package dev.footfall.internal.unwind;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.perfdata.Sample;

/**
 * Completes a chain of frame pointers from the sampled link register. Until a function has linked a
 * frame, which a leaf never does, its caller is only there. One thread's own.
 */
public final class LeafCallers {
  public static final long NONE = 0;

  private final SiteCache sites;
  private final StackFrame frame;

  public LeafCallers(CodeImage image, RuleBook rules) {
    sites = new SiteCache(image, rules, new FrameStepper[0]);
    frame = new StackFrame(rules.abi);
  }

  /** The return address that the sample's chain lacks after {@code pc}, or {@link #NONE}. */
  public long missingAfter(long pc, Sample sample, long moment) {
    Abi abi = frame.abi;
    if (sample.isUser32Bit() || (sample.event().attr().userRegisterMask() & abi.linkMask()) == 0) {
      return NONE;
    }
    frame.start(sample, moment, null);
    return sites.leafRuleOf(sites.of(frame, pc, true)) == null ? NONE : abi.linkRegisterOf(sample);
  }
}
