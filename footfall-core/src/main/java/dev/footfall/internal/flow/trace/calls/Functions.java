package dev.footfall.internal.flow.trace.calls;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.Run;
import dev.footfall.internal.image.CodeObject;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the functions that blocks lie in. */
final class Functions {
  /** What compilers add to the name of a function's rarely run part, perhaps with a number. */
  private static final String COLD_SUFFIX = ".cold";

  private record Position(TracedFunction function, boolean atEntry) {}

  private static final class Known {
    final LongObjectHashMap<Position> byOffset = new LongObjectHashMap<>();
    final Map<@Nullable String, TracedFunction> byName = new HashMap<>();
  }

  private final Map<CodeObject, Known> objects = new HashMap<>();
  private int count;
  private int stretchCount;

  /** The first of a run's stretches, which leads to the others. */
  Stretch split(Run run) {
    Stretch first = stretchFrom(run, 0);
    Stretch last = first;
    for (int from = first.size(); from < run.size(); from += last.size()) {
      last.next = stretchFrom(run, from);
      last = last.next;
    }
    return first;
  }

  private Stretch stretchFrom(Run run, int from) {
    Position start = positionOf(run.block(from));
    int to = from + 1;
    while (to < run.size()
        && Stretch.exitOf(run.block(to - 1)) == Stretch.Exit.DIRECT
        && positionOf(run.block(to)).function.number() == start.function.number()) {
      to++;
    }
    return new Stretch(stretchCount++, run, from, to, start.function, start.atEntry);
  }

  private Position positionOf(DecodedBlock block) {
    CodeObject object = block.mapping().object();
    long offset = block.mapping().offsetOf(block.address());
    Known known = objects.get(object);
    if (known == null) {
      known = new Known();
      objects.put(object, known);
    }
    Position position = known.byOffset.get(offset);
    if (position == null) {
      position = look(known, object, offset);
      known.byOffset.put(offset, position);
    }
    return position;
  }

  private Position look(Known known, CodeObject object, long offset) {
    CodeObject.Extent extent = object.functionAt(offset);
    int cold = extent == null ? -1 : extent.name().indexOf(COLD_SUFFIX);
    String name = extent == null ? null : extent.name();
    if (name != null && cold > 0 && isNumbering(name.substring(cold + COLD_SUFFIX.length()))) {
      name = name.substring(0, cold);
    }
    TracedFunction function = known.byName.get(name);
    if (function == null) {
      function = new TracedFunction(count++, object, name, name != null && savesContext(name));
      known.byName.put(name, function);
    }
    boolean atEntry = extent != null && extent.offset() == offset && extent.name().equals(name);
    return new Position(function, atEntry);
  }

  /** glibc's setjmp ends in a tail call to the second of these. */
  private static boolean savesContext(String name) {
    return name.contains("setjmp") || name.endsWith("sigjmp_save");
  }

  private static boolean isNumbering(String rest) {
    return rest.isEmpty() || (rest.length() > 1 && Character.isDigit(rest.charAt(1)));
  }
}
