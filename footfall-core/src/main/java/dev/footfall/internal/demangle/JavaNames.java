package dev.footfall.internal.demangle;

import org.jspecify.annotations.Nullable;

/** Shortens the names under which a JVM announces compiled methods to {@code pkg.Class.method}. */
final class JavaNames {
  private JavaNames() {}

  /** Null unless {@code symbol} names a method as a JVMTI agent or HotSpot's perf map does. */
  static @Nullable String methodName(String symbol) {
    int parameters = symbol.indexOf('(');
    if (parameters < 0) {
      return null;
    }
    int space = symbol.indexOf(' ');
    if (space < 0) { // Ljava/lang/String;indexOf(II)I
      int classEnd = symbol.indexOf(';');
      return symbol.startsWith("L") && classEnd > 1 && classEnd < parameters
          ? symbol.substring(1, classEnd).replace('/', '.')
              + '.'
              + symbol.substring(classEnd + 1, parameters)
          : null;
    }
    // int java.lang.String.indexOf(int, int)
    boolean declaration =
        space < parameters
            && symbol.endsWith(")")
            && symbol.lastIndexOf('.', parameters) > space
            && isQualifiedName(symbol, 0, space)
            && isQualifiedName(symbol, space + 1, parameters);
    return declaration ? symbol.substring(space + 1, parameters) : null;
  }

  private static boolean isQualifiedName(String text, int from, int to) {
    for (int i = from; i < to; i++) {
      char c = text.charAt(i);
      if (!Character.isJavaIdentifierPart(c) && "./[]<>+-".indexOf(c) < 0) {
        return false;
      }
    }
    return to > from;
  }
}
