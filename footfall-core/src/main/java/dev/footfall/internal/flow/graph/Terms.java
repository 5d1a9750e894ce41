package dev.footfall.internal.flow.graph;

import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.Term;
import org.jspecify.annotations.Nullable;

/**
 * Compares and rewrites {@link Term}s. Kinds are told apart with {@code instanceof}, because
 * linking a pattern switch costs more than the graphs of most functions do.
 */
@SuppressWarnings("IfChainToSwitch") // For the sake of start-up, as said above.
final class Terms {
  private Terms() {}

  /** Whether two terms are sure to mean the same. Unknown values never do. */
  static boolean same(Term a, Term b) {
    if (a instanceof Term.Register x) {
      return b instanceof Term.Register y && x.number() == y.number();
    }
    if (a instanceof Term.Constant x) {
      return b instanceof Term.Constant y && x.value() == y.value();
    }
    if (a instanceof Term.Sum x) {
      return b instanceof Term.Sum y && same(x.left(), y.left()) && same(x.right(), y.right());
    }
    if (a instanceof Term.Scaled x) {
      return b instanceof Term.Scaled y && x.factor() == y.factor() && same(x.index(), y.index());
    }
    if (a instanceof Term.Memory x) {
      return b instanceof Term.Memory y && same(x.address(), y.address());
    }
    return isConversion(a) && same(bare(a), bare(b));
  }

  /** A term without the masks and extensions around it. */
  static Term bare(Term term) {
    while (isConversion(term)) {
      term =
          term instanceof Term.Masked masked ? masked.value() : ((Term.SignExtended) term).value();
    }
    return term;
  }

  private static boolean isConversion(Term term) {
    return term instanceof Term.Masked || term instanceof Term.SignExtended;
  }

  /** What a term after an instruction is, in terms of the state before it. */
  static Term before(Effect effect, Term term) {
    return isChangedBy(effect, term) ? rewritten(effect, term) : term;
  }

  /** Most instructions leave a term as it is, and this finds that out without building a copy. */
  static boolean isChangedBy(Effect effect, Term term) {
    if (term instanceof Term.Either || DataFlow.valueGiven(effect, term) != null) {
      return true;
    }
    if (term instanceof Term.Sum sum) {
      return isChangedBy(effect, sum.left()) || isChangedBy(effect, sum.right());
    }
    Term inner = term instanceof Term.Memory memory && memory.local() ? null : operandOf(term);
    return inner != null && isChangedBy(effect, inner);
  }

  private static Term rewritten(Effect effect, Term term) {
    Term given = DataFlow.valueGiven(effect, term);
    if (given != null) {
      return given;
    }
    if (term instanceof Term.Sum sum) {
      return new Term.Sum(before(effect, sum.left()), before(effect, sum.right()));
    }
    if (term instanceof Term.Scaled scaled) {
      return new Term.Scaled(before(effect, scaled.index()), scaled.factor());
    }
    if (term instanceof Term.Masked masked) {
      return new Term.Masked(before(effect, masked.value()), masked.mask());
    }
    if (term instanceof Term.SignExtended extended) {
      return new Term.SignExtended(before(effect, extended.value()), extended.size());
    }
    if (term instanceof Term.Memory memory && !memory.local()) {
      return new Term.Memory(before(effect, memory.address()), memory.size(), false);
    }
    return term instanceof Term.Either ? Term.UNKNOWN : term;
  }

  /** The number of nodes in a term. */
  static int size(Term term) {
    if (term instanceof Term.Sum sum) {
      return 1 + size(sum.left()) + size(sum.right());
    }
    Term inner = operandOf(term);
    return inner == null ? 1 : 1 + size(inner);
  }

  /** Null unless the term has just one. */
  private static @Nullable Term operandOf(Term term) {
    if (term instanceof Term.Scaled scaled) {
      return scaled.index();
    }
    if (term instanceof Term.Memory memory) {
      return memory.address();
    }
    if (term instanceof Term.Masked masked) {
      return masked.value();
    }
    return term instanceof Term.SignExtended extended ? extended.value() : null;
  }
}
