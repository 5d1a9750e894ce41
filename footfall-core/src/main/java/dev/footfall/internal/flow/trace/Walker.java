package dev.footfall.internal.flow.trace;

import static dev.footfall.internal.pt.PacketEvent.NO_ADDRESS;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.pt.Erratum;
import dev.footfall.internal.pt.TraceConfig;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The flow rules: walks the code from an address until a {@link Goal} is met. Only the trace can
 * decide a conditional or indirect branch, so a walk ends at the first that its goal says nothing
 * about. The fields describe the last walk.
 */
final class Walker {
  /** Outcomes are kept under a leading 1, so this is none. */
  static final int NO_OUTCOMES = 1;

  private static final int MOST_BLOCKS = 1 << 16;

  /** What ran. After a failure, it is as far as the code could be followed. */
  final List<DecodedBlock> blocks = new ArrayList<>();

  /** The return addresses of the calls that have not returned, oldest first. */
  final LongArrayList calls = new LongArrayList();

  long end;
  @Nullable Mapping endMapping;
  int outcomes;

  /** The times for which all the code that was looked at stays as it is. */
  long from;

  long until;

  /** Whether it passed a return whose call came before the walk, or stopped short of one. */
  boolean popsReturn;

  boolean awaitsReturn;

  FlowGap.@Nullable Kind failure;
  String cause = "";

  final Anchor anchor = new Anchor();

  private final TraceConfig config;
  private LongHashSet sinceDecision = new LongHashSet();
  private Goal goal = Goal.OUTCOMES;
  private long operand;

  Walker(TraceConfig config) {
    this.config = config;
  }

  /** Returns whether the goal was met. */
  boolean walk(
      KnownCode context, TimeWindow window, long start, Goal goal, int outcomes, long operand) {
    this.goal = goal;
    this.outcomes = outcomes;
    this.operand = operand;
    blocks.clear();
    calls.clear();
    forgetVisits();
    end = start;
    from = Long.MIN_VALUE;
    until = Long.MAX_VALUE;
    popsReturn = goal == Goal.RETURN_THEN_OUTCOMES;
    awaitsReturn = false;
    failure = null;
    for (boolean more = true; more && !(goal == Goal.ADDRESS && end == operand); ) {
      DecodedBlock block = anchor.blockAt(context, window, end);
      if (block == null) {
        more = fail(context.problem().kind(), context.problem().cause());
      } else if (!sinceDecision.add(end) || blocks.size() == MOST_BLOCKS) {
        more =
            fail(
                FlowGap.Kind.MISMATCH,
                "the code at " + Text.hex(end) + " loops without a decision");
      } else {
        narrow(block.source().from(), block.source().until());
        more = enter(block);
      }
    }
    Span destination = context.spanAt(window, end);
    endMapping = destination.mapping();
    narrow(destination.from(), destination.until());
    return failure == null;
  }

  /** Fails in place of a walk, because the branch after {@code address} never got its target. */
  void missTarget(long address) {
    fail(
        FlowGap.Kind.MISMATCH, "the trace has no target for the branch after " + Text.hex(address));
  }

  /** Like each step below, returns whether to walk on. */
  private boolean enter(DecodedBlock block) {
    int part = goal == Goal.ADDRESS ? block.instructionsBefore(operand) : 0;
    if (goal == Goal.COUNT) {
      part = operand < block.instructions() ? (int) operand : 0;
      operand -= block.instructions();
    }
    if (part > 0) {
      DecodedBlock prefix = block.prefix(part);
      leave(prefix, prefix.end());
      return false;
    }
    return switch (block.flow()) {
      case PLAIN, PTWRITE -> proceed(block, block.end());
      case JUMP, CALL -> proceed(block, block.target());
      default -> decide(block);
    };
  }

  /** Passes a block that needs no trace. */
  private boolean proceed(DecodedBlock block, long next) {
    boolean paging = block.ending() == DecodedBlock.Ending.SWITCHES_PAGING;
    if (goal == Goal.DISABLING && disables(block, next, paging)) {
      return disable(block);
    }
    leave(block, next);
    return switch (goal) {
      case PTWRITE -> block.flow() != Flow.PTWRITE;
      case PAGING -> !paging;
      case COUNT -> operand > 0;
      default -> true;
    };
  }

  private boolean disables(DecodedBlock block, long next, boolean paging) {
    boolean branches = block.flow().hasTarget();
    if (operand != NO_ADDRESS) {
      return next == operand && (branches || paging);
    }
    return paging || (branches && config.has(Erratum.SKL014) && config.filtersOut(next));
  }

  private boolean decide(DecodedBlock block) {
    boolean conditional = block.flow() == Flow.CONDITIONAL;
    return switch (goal) {
      case OUTCOMES, RETURN_THEN_OUTCOMES -> conditional ? branch(block) : spendOnIndirect(block);
      case TARGET -> conditional ? mismatch(block, "a target") : jump(block);
      case DISABLING ->
          mayGoTo(block, operand)
              ? disable(block)
              : mismatch(block, "an exit to " + Text.hex(operand));
      case ADDRESS -> mismatch(block, "a way to " + Text.hex(operand));
      case PTWRITE, PAGING, COUNT -> mismatch(block, "no decision");
    };
  }

  private static boolean mayGoTo(DecodedBlock block, long address) {
    return block.flow() != Flow.CONDITIONAL
        || address == NO_ADDRESS
        || address == block.end()
        || address == block.target();
  }

  private boolean branch(DecodedBlock block) {
    leave(block, takeOutcome() ? block.target() : block.end());
    return outcomes != NO_OUTCOMES;
  }

  private boolean spendOnIndirect(DecodedBlock block) {
    if (block.flow() != Flow.RETURN) {
      return false; // its TIP was deferred until after these outcomes
    }
    long target;
    if (!calls.isEmpty()) {
      target = calls.removeLast();
    } else if (goal == Goal.RETURN_THEN_OUTCOMES && blocks.isEmpty()) {
      target = operand;
    } else {
      awaitsReturn = true;
      return false;
    }
    if (!takeOutcome()) {
      return mismatch(block, "a branch that was not taken");
    }
    if (target == NO_ADDRESS) {
      return mismatch(block, "a return to a call that was not seen");
    }
    leave(block, target);
    return outcomes != NO_OUTCOMES;
  }

  private boolean jump(DecodedBlock block) {
    // The processor drops its newest return address at every return, compressed or not.
    if (block.flow() == Flow.RETURN) {
      popsReturn = calls.isEmpty();
      calls.elementsCount -= popsReturn ? 0 : 1;
    }
    leave(block, operand);
    return false;
  }

  /**
   * A branch out of the traced code is no call or return that later ones are compressed against.
   */
  private boolean disable(DecodedBlock block) {
    blocks.add(block);
    end = operand;
    return false;
  }

  private void leave(DecodedBlock block, long next) {
    blocks.add(block);
    if (block.calls()) {
      // The processor remembers no more, and a walk could make a great many.
      if (calls.size() == ReturnStack.HARDWARE_DEPTH) {
        calls.removeAt(0);
      }
      calls.add(block.end());
    }
    end = next;
  }

  private void narrow(long validFrom, long validUntil) {
    from = Math.max(from, validFrom);
    until = Math.min(until, validUntil);
  }

  private boolean takeOutcome() {
    forgetVisits();
    int oldest = Integer.highestOneBit(outcomes) >> 1;
    boolean taken = (outcomes & oldest) != 0;
    outcomes = oldest | (outcomes & (oldest - 1));
    return taken;
  }

  private void forgetVisits() {
    if (sinceDecision.size() > Long.SIZE) {
      sinceDecision = new LongHashSet();
    }
    sinceDecision.clear();
  }

  private boolean mismatch(DecodedBlock block, String found) {
    blocks.add(block);
    end = NO_ADDRESS;
    return fail(
        FlowGap.Kind.MISMATCH,
        "the trace has " + found + ", which does not fit the branch at " + Text.hex(block.last()));
  }

  private boolean fail(FlowGap.Kind kind, String why) {
    failure = kind;
    cause = why;
    return false;
  }
}
