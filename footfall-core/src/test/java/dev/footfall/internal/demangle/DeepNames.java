package dev.footfall.internal.demangle;

import java.util.List;

/** Demangles ever deeper names of each recursive kind. Run in a JVM whose stack is under test. */
final class DeepNames {
  record Nesting(String start, String open, String core, String close, String end) {
    String toDepth(int depth) {
      return start + open.repeat(depth) + core + close.repeat(depth) + end;
    }
  }

  static final List<Nesting> KINDS =
      List.of(
          new Nesting("_Z1f", "P", "i", "", ""),
          new Nesting("_Z1f", "PF", "v", "vE", ""),
          new Nesting("_Z1f", "KA1_", "i", "", ""),
          new Nesting("_Z1f", "U1q", "i", "", ""),
          new Nesting("_Z1f", "1AI", "i", "E", ""),
          new Nesting("_Z1f", "N1A1BI", "i", "EE", ""),
          new Nesting("_Z1f", "1AIXsr1BI", "i", "EE1cEE", ""),
          new Nesting("_Z1f", "DTst", "i", "E", ""),
          new Nesting("_Z1f", "DTtl", "i", "EE", ""),
          new Nesting("_Z1f", "1AIL_Z1g", "i", "EE", ""),
          new Nesting("_Z1f", "N1AUl", "i", "E_E", ""),
          new Nesting("_Z1fDT", "rqX", "1a", "E", "E"),
          new Nesting("_Z1fDT", "cl1a", "1a", "E", "E"),
          new Nesting("_Z1fDT", "ildx", "1a", "1bE", "E"),
          new Nesting("_Z1fDT", "LUlDT", "1a", "EE_E", "E"),
          new Nesting("_ZN1AUl", "Tt", "Ty", "E", "vE_E"),
          new Nesting("_ZN", "1a", "", "", "E"),
          new Nesting("_Z", "Z", "1f", "E1g", ""),
          new Nesting("_Z", "Thn8_", "1fv", "", ""),
          new Nesting("_R", "Nv", "C1a", "1b", ""),
          new Nesting("_R", "INvC1a1b", "u", "E", ""),
          new Nesting("_RMC1a", "DC1ap1b", "u", "EL_", ""));

  private DeepNames() {}

  public static void main(String[] arguments) {
    int refused = 0;
    for (Nesting kind : KINDS) {
      for (int depth = 1; depth <= 250; depth += 3) {
        Demangler.demangle(kind.toDepth(depth));
      }
      String deep = kind.toDepth(50_000);
      refused += Demangler.demangle(deep).equals(deep) ? 1 : 0;
    }
    System.out.print(refused);
  }
}
