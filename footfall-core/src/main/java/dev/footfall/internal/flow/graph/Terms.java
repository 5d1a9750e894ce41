package dev.footfall.internal.flow.graph;

import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.Term;

/** Compares and rewrites {@link Term}s. */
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
  private static boolean isChangedBy(Effect effect, Term term) {
    if (term instanceof Term.Either || DataFlow.valueGiven(effect, term) != null) {
      return true;
    }
    if (term instanceof Term.Sum sum) {
      return isChangedBy(effect, sum.left()) || isChangedBy(effect, sum.right());
    }
    if (term instanceof Term.Scaled scaled) {
      return isChangedBy(effect, scaled.index());
    }
    if (term instanceof Term.Memory memory) {
      return !memory.local() && isChangedBy(effect, memory.address());
    }
    if (term instanceof Term.Masked masked) {
      return isChangedBy(effect, masked.value());
    }
    return term instanceof Term.SignExtended extended && isChangedBy(effect, extended.value());
  }

  private static Term rewritten(Effect effect, Term term) {
    Term given = DataFlow.valueGiven(effect, term);
    if (given != null) {
      return given;
    }
    return switch (term) {
      case Term.Sum sum -> new Term.Sum(before(effect, sum.left()), before(effect, sum.right()));
      case Term.Scaled scaled -> new Term.Scaled(before(effect, scaled.index()), scaled.factor());
      case Term.Masked masked -> new Term.Masked(before(effect, masked.value()), masked.mask());
      case Term.SignExtended extended ->
          new Term.SignExtended(before(effect, extended.value()), extended.size());
      case Term.Memory memory ->
          memory.local()
              ? memory
              : new Term.Memory(before(effect, memory.address()), memory.size(), false);
      case Term.Either _ -> Term.UNKNOWN;
      case Term.Register _, Term.Constant _, Term.Unknown _ -> term;
    };
  }

  /** The number of nodes in a term. */
  static int size(Term term) {
    return 1
        + switch (term) {
          case Term.Sum sum -> size(sum.left()) + size(sum.right());
          case Term.Scaled scaled -> size(scaled.index());
          case Term.Masked masked -> size(masked.value());
          case Term.SignExtended extended -> size(extended.value());
          case Term.Memory memory -> size(memory.address());
          case Term.Either _, Term.Register _, Term.Constant _, Term.Unknown _ -> 0;
        };
  }
}
