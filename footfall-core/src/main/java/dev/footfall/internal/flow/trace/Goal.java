package dev.footfall.internal.flow.trace;

import dev.footfall.internal.pt.Batch;

/** What a packet says that the flow did next, and so how far to walk. Most have an operand. */
enum Goal {
  /** It took these outcomes. */
  OUTCOMES(0),
  /** The same, starting at a compressed return to the operand. */
  RETURN_THEN_OUTCOMES(0x80),
  /** The next indirect branch went to the operand. */
  TARGET(Batch.TARGET ^ Walker.NO_OUTCOMES),
  /** It got to the operand without a decision. */
  ADDRESS(0x180),
  /** A branch, to the operand if that is known, turned tracing off. */
  DISABLING(0x200),
  PTWRITE(0x280),
  PAGING(0x300),
  /** As many instructions ran as the operand says. */
  COUNT(0x380);

  /** The bits of a key, above those of the outcomes, that stand for this goal. */
  final int code;

  Goal(int code) {
    this.code = code;
  }
}
