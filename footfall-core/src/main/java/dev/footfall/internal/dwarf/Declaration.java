package dev.footfall.internal.dwarf;

import dev.footfall.FootfallException;
import org.jspecify.annotations.Nullable;

/** The name and first line of a function, gathered from an entry and its origins. */
record Declaration(@Nullable String name, int line) {
  static final Declaration UNKNOWN = new Declaration(null, 0);

  static Declaration of(Die function) {
    try {
      return gather(function);
    } catch (FootfallException e) {
      function.unit().context().damaged(e);
      return UNKNOWN;
    }
  }

  static boolean isAllInherited(Die function) {
    return !function.has(Attribute.NAME)
        && !function.has(Attribute.LINKAGE_NAME)
        && !function.has(Attribute.MIPS_LINKAGE_NAME)
        && !function.has(Attribute.DECL_LINE);
  }

  private static Declaration gather(Die function) {
    String linkageName = null;
    Die named = null;
    long line = -1;
    for (Die die : function.withOrigins()) {
      if (linkageName == null) {
        boolean standard = die.has(Attribute.LINKAGE_NAME);
        linkageName = die.string(standard ? Attribute.LINKAGE_NAME : Attribute.MIPS_LINKAGE_NAME);
      }
      named = named == null && die.has(Attribute.NAME) ? die : named;
      line = line < 0 ? die.number(Attribute.DECL_LINE, -1) : line;
    }
    String name = linkageName != null || named == null ? linkageName : named.string(Attribute.NAME);
    return new Declaration(name, (int) Math.max(0, line));
  }
}
