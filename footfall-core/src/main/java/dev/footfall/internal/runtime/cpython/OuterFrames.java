package dev.footfall.internal.runtime.cpython;

import java.util.ArrayList;
import java.util.List;

/**
 * The Python frames under a frame in the same call of the evaluator, leaf first.
 *
 * @param hasGap whether further ones, which are not known, lie between these and that frame
 */
record OuterFrames(List<EvaluatorCall.Frame> frames, boolean hasGap) {
  /** What holds for both: the outer functions that they share, with the lines that they share. */
  OuterFrames sharedWith(List<EvaluatorCall.Frame> seen) {
    List<EvaluatorCall.Frame> shared = new ArrayList<>();
    for (int i = 1; i <= Math.min(frames.size(), seen.size()); i++) {
      EvaluatorCall.Frame known = frames.get(frames.size() - i);
      EvaluatorCall.Frame other = seen.get(seen.size() - i);
      if (!known.code().equals(other.code())) {
        break;
      }
      boolean isSame = known.offset() == other.offset() || known.offset() == Code.ANYWHERE;
      shared.add(
          isSame ? known : new EvaluatorCall.Frame(known.address(), known.code(), Code.ANYWHERE));
    }
    boolean isAll = shared.size() == frames.size() && shared.size() == seen.size();
    return new OuterFrames(shared.reversed(), hasGap || !isAll);
  }
}
