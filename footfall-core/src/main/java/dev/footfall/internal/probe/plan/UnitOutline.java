package dev.footfall.internal.probe.plan;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.DieWalker;
import dev.footfall.internal.dwarf.Tag;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.tables.RangeIndex;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How the namespaces, classes, functions and inlined calls of a unit nest. They go by number, and
 * an entry is read only when it is asked for, since a large binary has millions.
 */
final class UnitOutline {
  private static final int NONE = -1;

  private final Unit unit;
  private final LongArrayList offsets = new LongArrayList();
  private final IntArrayList tags = new IntArrayList();
  private final IntArrayList parents = new IntArrayList();
  private final IntArrayList calls = new IntArrayList();

  /** For each call, the entry that has its name. */
  private final LongArrayList origins = new LongArrayList();

  UnitOutline(Unit unit) {
    this.unit = unit;
    IntArrayList openDepths = new IntArrayList();
    int parent = NONE;
    for (DieWalker walker = unit.walk(); walker.nextInOutline(); ) {
      while (parent != NONE && openDepths.get(openDepths.size() - 1) >= walker.leastDepth()) {
        openDepths.removeLast();
        parent = parents.get(parent);
      }
      parent = add(walker, parent);
      openDepths.add(walker.depth());
    }
  }

  private int add(DieWalker walker, int parent) {
    int number = offsets.size();
    offsets.add(walker.offset());
    tags.add(walker.tag());
    parents.add(parent);
    if (walker.tag() == Tag.INLINED_SUBROUTINE) {
      long origin = walker.localOrigin();
      calls.add(number);
      origins.add(origin < 0 ? walker.offset() : origin);
    }
    return number;
  }

  /** Gives each inlined call's linkage name or, if there is none, its qualified name. */
  void forEachCall(ObjIntConsumer<String> action) {
    LongObjectHashMap<String> names = new LongObjectHashMap<>();
    for (int i = 0; i < calls.size(); i++) {
      String name = names.get(origins.get(i));
      if (name == null) {
        name = nameOf(unit.die(origins.get(i)));
        names.put(origins.get(i), name);
      }
      if (!name.isEmpty()) {
        action.accept(name, calls.get(i));
      }
    }
  }

  Die die(int number) {
    return unit.die(offsets.get(number));
  }

  /** The function or the inlined call that a call is made from. */
  @Nullable Die callerOf(int call) {
    int parent = parents.get(call);
    return parent == NONE || Tag.isScope(tags.get(parent)) ? null : die(parent);
  }

  /** The function whose code a call became a part of. */
  @Nullable Die hostOf(int call) {
    int outer = call;
    while (outer != NONE && tags.get(outer) == Tag.INLINED_SUBROUTINE) {
      outer = parents.get(outer);
    }
    return outer == NONE || Tag.isScope(tags.get(outer)) ? null : die(outer);
  }

  /** Empty if it has none. */
  private String nameOf(Die function) {
    String linkageName = function.holderOf(Attribute.LINKAGE_NAME).string(Attribute.LINKAGE_NAME);
    if (linkageName != null) {
      return linkageName;
    }
    Die named = function.holderOf(Attribute.NAME);
    String name = named.string(Attribute.NAME);
    return name == null ? "" : named.unit().equals(unit) ? qualified(name, named.offset()) : name;
  }

  private String qualified(String name, long offset) {
    int number = RangeIndex.floor(offsets.buffer, 0, offsets.size(), offset);
    if (number < 0 || offsets.get(number) != offset) {
      return name;
    }
    StringBuilder qualified = new StringBuilder(name);
    for (int outer = parents.get(number); outer != NONE; outer = parents.get(outer)) {
      if (Tag.isScope(tags.get(outer))) {
        qualified.insert(0, "::").insert(0, scopeName(die(outer)));
      }
    }
    return qualified.toString();
  }

  private static String scopeName(Die scope) {
    String name = scope.name();
    return name != null
        ? name
        : scope.tag() == Tag.NAMESPACE ? "(anonymous namespace)" : "(unnamed)";
  }
}
