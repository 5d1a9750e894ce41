package dev.footfall.internal.probe.plan;

import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.probe.fetch.Point.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instruction that a spec means, before its arguments are worked out.
 *
 * @param label the name of what was asked for
 * @param entry the address of the function that this is the entry or an exit of, else its own
 * @param scopes as {@link Scopes} finds them
 */
record Spot(
    long address,
    Kind kind,
    Stage stage,
    String label,
    long entry,
    List<Die> scopes,
    @Nullable Usdt usdt,
    @Nullable Condition condition,
    Use use) {

  /** What was asked for. */
  enum Kind {
    FUNCTION,
    INLINED,
    LINE,
    /** This very instruction, which no other may stand in for. */
    INSTRUCTION,
    EXIT,
    /** A return probe of the kernel, set where the return address is on top of the stack. */
    KERNEL_RETURN
  }

  static Spot of(long address, Kind kind, Stage stage, String label, List<Die> scopes) {
    return new Spot(address, kind, stage, label, address, scopes, null, null, Use.HIT);
  }

  Spot movedTo(long other, Stage otherStage) {
    return new Spot(other, kind, otherStage, label, entry, scopes, usdt, condition, use);
  }

  Spot usedAs(Use other) {
    return new Spot(address, kind, stage, label, entry, scopes, usdt, condition, other);
  }

  Spot when(@Nullable Condition other) {
    return new Spot(address, kind, stage, label, entry, scopes, usdt, other, use);
  }

  Spot asKernelReturn() {
    return new Spot(
        address, Kind.KERNEL_RETURN, Stage.RETURNED, label, entry, scopes, null, null, Use.HIT);
  }
}
