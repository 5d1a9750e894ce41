package dev.footfall.internal.demangle;

/** How much of a symbol to show. */
enum Detail {
  DECLARATION,
  NAME;

  /** Adds a suffix such as {@code .cold} or {@code .llvm.123}, where this much detail shows it. */
  String withCloneSuffix(String name, String suffix) {
    return this == NAME || suffix.isEmpty() ? name : name.concat(" (").concat(suffix).concat(")");
  }
}
