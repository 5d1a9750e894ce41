package dev.footfall.internal.unwind;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.unwind.SiteCache.Site;

/**
 * Completes a chain of frame pointers from the sampled link register. Until a function has linked a
 * frame, which a leaf never does, its caller is only there. One thread's own.
 */
public final class LeafCallers {
  public static final long NONE = 0;

  private final RuleBook rules;
  private final SiteCache sites;
  private final StackFrame frame;

  public LeafCallers(CodeImage image, RuleBook rules) {
    this.rules = rules;
    sites = new SiteCache(image, rules, new FrameStepper[0]);
    frame = new StackFrame(rules.abi);
  }

  /** The return address that the sample's chain lacks after {@code pc}, or {@link #NONE}. */
  public long missingAfter(long pc, Sample sample, long moment) {
    Abi abi = rules.abi;
    if (sample.isUser32Bit() || (sample.event().attr().userRegisterMask() & abi.linkMask()) == 0) {
      return NONE;
    }
    frame.start(sample, moment, null);
    Site site = sites.of(frame, pc, true);
    if (site.isUnlinked == null && site.object != null) {
      FrameRule rule = sites.ruleOf(site);
      // Tables do not tell when a prologue links its frame, and some leave epilogues out.
      site.isUnlinked =
          rule != FrameRule.Fixed.OUTERMOST
              && ((rule != null && rule.returnsThroughRegister(abi))
                  || rules.byInstructions(site.object, site.offset()).returnsThroughRegister(abi));
    }
    return site.isUnlinked != null && site.isUnlinked ? abi.linkRegisterOf(sample) : NONE;
  }
}
