package dev.footfall.internal.analysis.script;

import dev.footfall.internal.model.script.ListedSample;
import dev.footfall.internal.model.script.Site;
import dev.footfall.internal.model.stacks.Frame;
import java.util.BitSet;
import java.util.regex.Pattern;

/** Tells whether a sample's stack has a function whose name matches. It tests each site once. */
final class FunctionFilter {
  private final Pattern pattern;
  private final Sites sites;
  private final BitSet tested = new BitSet();
  private final BitSet matching = new BitSet();

  FunctionFilter(Pattern pattern, Sites sites) {
    this.pattern = pattern;
    this.sites = sites;
  }

  boolean matches(ListedSample sample) {
    for (int level = 0; level < sample.depth(); level++) {
      if (matches(sample.site(level))) {
        return true;
      }
    }
    return false;
  }

  private boolean matches(Site site) {
    if (!tested.get(site.number())) {
      tested.set(site.number());
      for (Frame frame : sites.framesOf(site)) {
        if (pattern.matcher(frame.function()).find()) {
          matching.set(site.number());
        }
      }
    }
    return matching.get(site.number());
  }
}
