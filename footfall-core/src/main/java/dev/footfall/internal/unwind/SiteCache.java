package dev.footfall.internal.unwind;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.model.CodeKind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One unwinder's cache of what is at the instructions that its frames have reached. */
final class SiteCache {
  private static final int SLOT_BITS = 14;

  /** What is known of an instruction in one process, during {@code [from, until)}. */
  static final class Site {
    private long pc;
    private int pid;
    private boolean interrupted;
    private long revision;
    private long from;
    private long until;
    private long offset;
    private @Nullable FrameRule rule;
    private @Nullable FrameRule leafRule;

    /** Null where no code is mapped. */
    @Nullable CodeObject object;

    /** A bit for each stepper that wants to be asked. */
    int claimants;

    /** Of the next instruction, in {@link #object}. */
    long offset() {
      return offset;
    }
  }

  private final CodeImage image;
  private final RuleBook rules;
  private final FrameStepper[] steppers;
  private final @Nullable Site[] sites = new Site[1 << SLOT_BITS];

  /** Of the process that is being unwound, if the image grows. */
  long revision;

  SiteCache(CodeImage image, RuleBook rules, FrameStepper[] steppers) {
    this.image = image;
    this.rules = rules;
    this.steppers = steppers;
  }

  /** The answer holds until the next call. */
  Site of(StackFrame frame, long pc, boolean interrupted) {
    long hash = (pc + ((long) frame.pid() << 40)) * 0x9e3779b97f4a7c15L;
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
    Site site = sites[slot];
    if (site == null) {
      site = new Site();
      sites[slot] = site;
    }
    if (site.pc != pc
        || site.pid != frame.pid()
        || site.interrupted != interrupted
        || site.revision != revision
        || frame.time() < site.from
        || frame.time() >= site.until) {
      find(site, frame, pc, interrupted);
    }
    return site;
  }

  /** Null where no code is mapped. It is looked for late, since a stepper's frame needs none. */
  @Nullable FrameRule ruleOf(Site site) {
    if (site.rule == null && site.object != null) {
      site.rule = rules.find(site.object, site.offset, site.interrupted);
    }
    return site.rule;
  }

  /** The rule of an interrupted site, if its return address is in the link register. */
  @Nullable FrameRule leafRuleOf(Site site) {
    FrameRule rule = ruleOf(site);
    if (site.leafRule == null && rule != null && site.object != null) {
      // Tables do not tell when a prologue links its frame, and some leave epilogues out.
      boolean isPlain = rule == FrameRule.Fixed.OUTERMOST || rule.returnsThroughRegister(rules.abi);
      site.leafRule = isPlain ? rule : rules.byInstructions(site.object, site.offset);
    }
    return site.leafRule != null && site.leafRule.returnsThroughRegister(rules.abi)
        ? site.leafRule
        : null;
  }

  void clear() {
    Arrays.fill(sites, null);
  }

  private void find(Site site, StackFrame frame, long pc, boolean interrupted) {
    long instruction = interrupted ? pc : pc - 1;
    Span span = image.resolve(frame.pid(), frame.time(), instruction);
    Mapping mapping = span.mapping();
    site.pc = pc;
    site.pid = frame.pid();
    site.interrupted = interrupted;
    site.revision = revision;
    site.from = span.from();
    site.until = span.until();
    site.rule = null;
    site.leafRule = null;
    site.object = null;
    if (mapping != null && mapping.executable() && mapping.object().kind() != CodeKind.KERNEL) {
      site.object = mapping.object();
      site.offset = mapping.offsetOf(pc);
      instruction = mapping.offsetOf(instruction);
    }
    site.claimants = 0;
    for (int i = 0; i < steppers.length; i++) {
      site.claimants |= steppers[i].claims(site.object, instruction) ? 1 << i : 0;
    }
    // A gap is filled, and a JIT rewrites its memory, with no new revision.
    if (revision != 0
        && (site.object == null || (interrupted && !(site.object instanceof MappedFile)))) {
      site.until = Long.MIN_VALUE;
    }
  }
}
