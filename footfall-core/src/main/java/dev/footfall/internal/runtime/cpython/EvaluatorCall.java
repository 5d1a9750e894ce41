package dev.footfall.internal.runtime.cpython;

import java.util.List;

/**
 * The Python frames that one native call of the evaluator runs, leaf first. It has none just after
 * its last has returned.
 *
 * @param anchor an address inside the evaluator's native frame, or 0 if that is not known
 */
record EvaluatorCall(long anchor, List<Frame> frames) {
  /** {@code offset} is that of the current instruction, in bytes. */
  record Frame(long address, Code code, int offset) {}
}
