package dev.footfall.internal.analysis.naming;

import java.util.regex.Pattern;

/** Takes off a symbol what only a linker needs, and what depends on the table that it came from. */
final class SymbolAliases {
  /** glibc calls its own functions by a second name, which only its debug file has. */
  private static final String INTERNAL = "__GI_";

  private SymbolAliases() {}

  /** A class of its own, so that the pattern is compiled only when it is needed. */
  private static final class Versions {
    /** A lone {@code @} also marks a PLT stub, and is a part of some languages' names. */
    static final Pattern SUFFIX =
        Pattern.compile("^([\\w.$]++)(?:@@[\\w.]++|@[A-Z]++[\\d_][\\w.]*+)(?=(@plt)?$)");
  }

  static String plain(String symbol) {
    String name = symbol.startsWith(INTERNAL) ? symbol.substring(INTERNAL.length()) : symbol;
    return name.indexOf('@') < 0 ? name : Versions.SUFFIX.matcher(name).replaceFirst("$1");
  }
}
