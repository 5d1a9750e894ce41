package dev.footfall.internal.probe.plan;

import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.DieWalker;
import dev.footfall.internal.dwarf.Tag;
import dev.footfall.internal.dwarf.Unit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the function, blocks and inlined calls that hold an address, outermost first. */
final class Scopes {
  private static final int MAX_DEPTH = 256;

  private final ProbedCode code;
  private final Map<Unit, List<Die>> functions = new HashMap<>();

  Scopes(ProbedCode code) {
    this.code = code;
  }

  /** The function's own scopes: what was inlined at the address is left out. */
  List<Die> ofFunctionAt(long address) {
    return at(address, _ -> false);
  }

  List<Die> at(long address, Predicate<Die> entersCall) {
    Unit unit = code.unitAt(address);
    List<Die> scopes = new ArrayList<>();
    Die scope =
        unit == null
            ? null
            : covering(functions.computeIfAbsent(unit, Scopes::functionsOf), address);
    while (scope != null && scopes.size() < MAX_DEPTH) {
      scopes.add(scope);
      List<Die> inner = scope.children();
      inner.removeIf(child ->
          child.tag() != Tag.LEXICAL_BLOCK
              && (child.tag() != Tag.INLINED_SUBROUTINE || !entersCall.test(child)));
      scope = covering(inner, address);
    }
    return scopes;
  }

  private static @Nullable Die covering(List<Die> scopes, long address) {
    for (Die scope : scopes) {
      if (scope.covers(address)) {
        return scope;
      }
    }
    return null;
  }

  private static List<Die> functionsOf(Unit unit) {
    List<Die> found = new ArrayList<>();
    for (DieWalker walker = unit.walk(); walker.nextInOutline(); ) {
      if (walker.tag() == Tag.SUBPROGRAM && walker.hasCode()) {
        found.add(walker.die());
      }
    }
    return found;
  }
}
