package dev.footfall.internal.probe.fetch;

import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.DieWalker;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.Tag;
import dev.footfall.internal.dwarf.Unit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the variable that a name means at a point. */
final class Variables {
  private Variables() {}

  /** The innermost local of that name, else the unit's global, else any unit's. */
  static @Nullable Die find(String name, Point point) {
    for (Die variable : locals(point.scopes())) {
      if (name.equals(variable.name())) {
        return variable;
      }
    }
    Dwarf dwarf = point.binary().dwarf();
    Unit own = dwarf == null ? null : dwarf.unitAt(point.address());
    Die global = own == null ? null : global(name, own);
    for (Unit unit : global != null || dwarf == null ? List.<Unit>of() : dwarf.units()) {
      global = global == null ? global(name, unit) : global;
    }
    return global;
  }

  static Set<String> localNames(Point point) {
    Set<String> names = new LinkedHashSet<>();
    for (Die variable : locals(point.scopes())) {
      String name = variable.name();
      if (name != null) {
        names.add(name);
      }
    }
    return names;
  }

  /** Innermost first. An inlined function does not see its caller's. */
  static List<Die> locals(List<Die> scopes) {
    List<Die> locals = new ArrayList<>();
    for (Die scope : scopes.reversed()) {
      // A variable that was optimized out may be left only in the origin.
      for (Die version : scope.withOrigins()) {
        for (Die child : version.children()) {
          if (child.tag() == Tag.FORMAL_PARAMETER || child.tag() == Tag.VARIABLE) {
            locals.add(child);
          }
        }
      }
      if (scope.tag() != Tag.LEXICAL_BLOCK) {
        break;
      }
    }
    return locals;
  }

  private static @Nullable Die global(String name, Unit unit) {
    for (DieWalker walker = unit.walk(); walker.next(); ) {
      Die variable = walker.tag() == Tag.VARIABLE ? walker.die() : null;
      if (variable != null
          && (variable.has(Attribute.LOCATION) || variable.has(Attribute.CONST_VALUE))
          && name.equals(variable.name())) {
        return variable;
      }
      if (walker.tag() != Tag.NAMESPACE) {
        walker.skipChildren();
      }
    }
    return null;
  }
}
