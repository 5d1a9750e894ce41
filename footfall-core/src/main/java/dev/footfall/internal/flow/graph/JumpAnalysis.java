package dev.footfall.internal.flow.graph;

import dev.footfall.internal.flow.graph.DataFlow.Point;
import dev.footfall.internal.flow.graph.DataFlow.Value;
import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out how an indirect jump computes its target. It goes by data flow and not by patterns of
 * instructions, so compilers may reorder the steps, hoist them out of loops or spill them.
 */
final class JumpAnalysis {
  private static final int MAX_DEPTH = 12;
  private static final int MAX_ALTERNATIVES = 1024;
  private static final int MAX_STEPS = 8192;

  /** {@code constant + factor * variable}; a plain number if there is no variable. */
  private record Linear(long constant, long factor, @Nullable Value variable) {}

  private static final Linear OPAQUE = new Linear(0, 1, new Value(Term.UNKNOWN, new Point(0, 0)));

  private final DataFlow flow;
  private final List<JumpSource> destinations = new ArrayList<>();
  private int steps;

  private JumpAnalysis(DataFlow flow) {
    this.flow = flow;
  }

  /** Every way in which the jump that ends a block may get its target. */
  static List<JumpSource> of(DataFlow flow, int block) {
    List<Effect> effects = flow.effectsOf(block);
    JumpAnalysis analysis = new JumpAnalysis(flow);
    if (effects.getLast() instanceof Effect.Jump(Term target)) {
      for (Linear form : analysis.expand(target, new Point(block, effects.size() - 1), 0)) {
        if (form.variable == null) {
          analysis.destinations.add(new JumpSource.Fixed(form.constant));
        } else {
          analysis.traceEntry(form, form.variable, 0, 0);
        }
      }
    }
    return analysis.destinations;
  }

  /** Looks through copies and extensions for the load that gives a target its variable part. */
  private void traceEntry(Linear target, Value value, int signedSize, int depth) {
    Term term = value.term();
    List<Value> definitions =
        DataFlow.isVariable(term) && mayGoOn(depth) ? flow.definitions(term, value.at()) : null;
    if (definitions != null) {
      for (Value definition : definitions) {
        traceEntry(target, definition, signedSize, depth + 1);
      }
    } else if (term instanceof Term.SignExtended(Term inner, int size)) {
      traceEntry(
          target,
          new Value(inner, value.at()),
          signedSize == 0 ? size : Math.min(size, signedSize),
          depth);
    } else if (term instanceof Term.Masked(Term inner, long mask)
        && isWholeBytes(mask)
        && target.factor <= Long.BYTES) {
      traceEntry(target, new Value(inner, value.at()), signedSize, depth);
    } else if (term instanceof Term.Memory load && !load.local()) {
      addLoad(target, load, value.at(), signedSize == load.size());
    } else if (term instanceof Term.Constant(long constant)) {
      destinations.add(new JumpSource.Fixed(target.constant + target.factor * constant));
    } else {
      addComputed(target, value);
    }
  }

  private static boolean isWholeBytes(long mask) {
    return mask == 0xff || mask == 0xffff;
  }

  private void addLoad(Linear target, Term.Memory load, Point at, boolean signed) {
    for (Linear address : expand(load.address(), at, 0)) {
      if (address.variable == null && target.constant == 0 && target.factor == 1) {
        destinations.add(new JumpSource.Slot(address.constant));
      } else if (address.variable == null) {
        addTable(target, load, signed, address, new IndexBounds.Bound(1, true));
      } else if (address.constant != 0
          && (address.factor >= load.size() || isHiddenScale(address))) {
        Linear scaled = rescaled(address);
        addTable(
            target,
            load,
            signed,
            scaled,
            IndexBounds.of(flow, Objects.requireNonNull(scaled.variable)));
      } else {
        destinations.add(JumpSource.UNKNOWN);
      }
    }
  }

  private boolean isHiddenScale(Linear address) {
    return rescaled(address).factor > address.factor;
  }

  private void addTable(
      Linear target, Term.Memory load, boolean signed, Linear address, IndexBounds.Bound bound) {
    destinations.add(
        new JumpSource.Table(
            address.constant,
            address.factor,
            load.size(),
            signed,
            target.constant,
            target.factor,
            bound));
  }

  private void addComputed(Linear target, Value index) {
    Linear scaled = rescaled(new Linear(target.constant, target.factor, index));
    if (target.constant == 0 || scaled.factor <= 1 || scaled.variable == null) {
      destinations.add(JumpSource.UNKNOWN);
    } else {
      destinations.add(
          new JumpSource.Computed(
              target.constant, scaled.factor, IndexBounds.of(flow, scaled.variable)));
    }
  }

  /** Folds in a scaling that was done in an earlier step, as in {@code 32 * (3 * index)}. */
  private Linear rescaled(Linear form) {
    Value value = form.variable;
    if (value != null && value.term() instanceof Term.Register) {
      List<Value> definitions = flow.definitions(value.term(), value.at());
      value = definitions != null && definitions.size() == 1 ? definitions.getFirst() : null;
    }
    return value != null && value.term() instanceof Term.Scaled(Term index, long factor)
        ? new Linear(form.constant, form.factor * factor, new Value(index, value.at()))
        : form;
  }

  /** The forms that a term may have, with variables replaced by what they were given. */
  private List<Linear> expand(Term term, Point at, int depth) {
    if (term instanceof Term.Constant(long value)) {
      return List.of(new Linear(value, 0, null));
    }
    if (term instanceof Term.Scaled(Term index, long factor)) {
      return List.of(new Linear(0, factor, new Value(index, at)));
    }
    if (term instanceof Term.Sum(Term left, Term right)) {
      return sums(expand(left, at, depth), expand(right, at, depth));
    }
    List<Value> choices = null;
    if (term instanceof Term.Either(Term first, Term second)) {
      choices = List.of(new Value(first, at), new Value(second, at));
    } else if (DataFlow.isVariable(term) && mayGoOn(depth)) {
      choices = flow.definitions(term, at);
    }
    if (choices == null) {
      return List.of(new Linear(0, 1, new Value(term, at)));
    }
    List<Linear> forms = new ArrayList<>();
    for (Value choice : choices) {
      for (Linear form : expand(choice.term(), choice.at(), depth + 1)) {
        addOnce(form, forms);
      }
    }
    return forms;
  }

  /**
   * A sum of two variables is no table. Where other combinations are, it comes from a path that
   * cannot run, such as one through a call that is not known never to return.
   */
  private static List<Linear> sums(List<Linear> lefts, List<Linear> rights) {
    List<Linear> forms = new ArrayList<>();
    for (Linear left : lefts) {
      for (Linear right : rights) {
        if (forms.size() == MAX_ALTERNATIVES) {
          return List.of(OPAQUE);
        }
        if (left.variable == null || right.variable == null) {
          Linear varying = left.variable == null ? right : left;
          addOnce(
              new Linear(left.constant + right.constant, varying.factor, varying.variable), forms);
        }
      }
    }
    return forms.isEmpty() ? List.of(OPAQUE) : forms;
  }

  private static void addOnce(Linear form, List<Linear> forms) {
    for (Linear known : forms) {
      if (known.constant == form.constant
          && known.factor == form.factor
          && isSame(known.variable, form.variable)) {
        return;
      }
    }
    forms.add(form);
  }

  private static boolean isSame(@Nullable Value a, @Nullable Value b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    boolean unknown = a.term() instanceof Term.Unknown && b.term() instanceof Term.Unknown;
    return unknown
        || (a.at().block() == b.at().block()
            && a.at().index() == b.at().index()
            && Terms.same(a.term(), b.term()));
  }

  private boolean mayGoOn(int depth) {
    return depth < MAX_DEPTH && ++steps < MAX_STEPS;
  }
}
