package dev.footfall.internal.runtime.hotspot;

/** Turns the JVM's names of classes into those that users know. */
final class ClassNames {
  private static final String HIDDEN_CLASS_SUFFIX = "+0x";

  private ClassNames() {}

  /**
   * {@code java.lang.String[]} for {@code [Ljava/lang/String;}. A hidden class loses the address in
   * its name, so that runs can be compared.
   */
  static String inSource(String internal) {
    int dimensions = 0;
    while (internal.startsWith("[", dimensions)) {
      dimensions++;
    }
    String name = dimensions == 0 ? internal : element(internal.substring(dimensions));
    int suffix = name.lastIndexOf(HIDDEN_CLASS_SUFFIX);
    return (suffix < 0 ? name : name.substring(0, suffix)).replace('/', '.')
        + "[]".repeat(dimensions);
  }

  private static String element(String descriptor) {
    return switch (descriptor) {
      case "Z" -> "boolean";
      case "B" -> "byte";
      case "C" -> "char";
      case "S" -> "short";
      case "I" -> "int";
      case "J" -> "long";
      case "F" -> "float";
      case "D" -> "double";
      default ->
          descriptor.length() > 2 ? descriptor.substring(1, descriptor.length() - 1) : descriptor;
    };
  }
}
