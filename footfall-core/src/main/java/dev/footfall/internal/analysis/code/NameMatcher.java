package dev.footfall.internal.analysis.code;

import dev.footfall.internal.demangle.Words;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.model.Glob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Finds what a user means by a function's name, or else the names that come nearest. */
public final class NameMatcher {
  private static final int SUGGESTIONS = 5;
  private static final int LONGEST_COMPARED = 200;

  private NameMatcher() {}

  /** The functions that match in the most exact way that any of them does. */
  public static List<Candidate> matches(List<Candidate> functions, String query) {
    List<Candidate> likely = withWordsOf(query, functions);
    List<Candidate> found = exact(likely, query);
    return found.isEmpty() ? filter(likely, f -> isLooseMatch(query, f)) : found;
  }

  /** Tests whether a symbol matches in any of those ways. */
  public static Predicate<String> anyMatch(CodeSpace space, String query) {
    Words words = new Words(query);
    return symbol -> words.areIn(symbol) && matchesAtAll(query, Candidate.named(space, symbol));
  }

  /** The functions that have just this symbol, name or signature. */
  static List<Candidate> exact(List<Candidate> functions, String query) {
    List<Candidate> found = filter(functions, f -> isSymbol(query, f.symbol()));
    return found.isEmpty() ? filter(withWordsOf(query, functions), f -> isName(query, f)) : found;
  }

  private static List<Candidate> withWordsOf(String query, List<Candidate> functions) {
    Words words = new Words(query);
    // A Java method's signature has more than its symbol.
    return filter(functions, f -> f.compilation() != null || words.areIn(f.symbol()));
  }

  private static boolean matchesAtAll(String query, Candidate function) {
    return isSymbol(query, function.symbol())
        || isLooseMatch(query, function)
        || (!Glob.isGlob(query) && isName(query, function));
  }

  private static boolean isName(String query, Candidate function) {
    return function.name().equals(query)
        || (query.contains("(") && function.signature().equals(query));
  }

  private static boolean isLooseMatch(String query, Candidate function) {
    return Glob.isGlob(query)
        ? Glob.matches(query, function.symbol())
            || Glob.matches(query, function.name())
            || Glob.matches(query, function.signature())
        : isShortFor(query, function.name());
  }

  private static boolean isSymbol(String query, String symbol) {
    return symbol.startsWith(query)
        && (symbol.length() == query.length()
            || (symbol.charAt(query.length()) == '@' && !symbol.endsWith("@plt")));
  }

  /** Whether a query is a name less its scope, template arguments, clone suffix or JIT's marks. */
  private static boolean isShortFor(String query, String name) {
    if (name.startsWith(query + ".") && name.matches(".*\\.(\\d+|cold|localalias)")) {
      return true;
    }
    String bare = withoutTemplateArguments(name);
    for (int at = bare.indexOf(query);
        at >= 0 && !query.isEmpty();
        at = bare.indexOf(query, at + 1)) {
      int end = at + query.length();
      boolean startsWord = at == 0 || ":.*~^+' ".indexOf(bare.charAt(at - 1)) >= 0;
      if (startsWord
          && (end == bare.length() || " :(".indexOf(bare.charAt(end)) >= 0)
          && !bare.startsWith("::", end)) {
        return true;
      }
    }
    return false;
  }

  private static String withoutTemplateArguments(String name) {
    StringBuilder bare = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      depth += c == '<' ? 1 : 0;
      if (depth == 0) {
        bare.append(c);
      }
      depth -= c == '>' && depth > 0 ? 1 : 0;
    }
    return bare.toString();
  }

  /** A clause for a message, which starts with a semicolon. Empty if there are no functions. */
  public static String suggestion(List<Candidate> functions, String query) {
    record Scored(String name, int distance) {}
    String wanted = comparable(query.replace("*", ""));
    List<Scored> scored = new ArrayList<>();
    for (Candidate function : functions) {
      String candidate =
          query.startsWith("_Z") || query.startsWith("_R") ? function.symbol() : function.name();
      scored.add(new Scored(candidate, distance(wanted, comparable(candidate))));
    }
    scored.sort(
        Comparator.comparingInt(Scored::distance).thenComparingInt(entry -> entry.name.length()));
    Set<String> nearest = new LinkedHashSet<>();
    for (int i = 0; i < scored.size() && nearest.size() < SUGGESTIONS; i++) {
      nearest.add(scored.get(i).name);
    }
    return nearest.isEmpty() ? "" : "; the nearest names are " + String.join(", ", nearest);
  }

  private static String comparable(String name) {
    String bare = withoutTemplateArguments(name).toLowerCase(Locale.ROOT);
    return bare.substring(Math.max(0, bare.length() - LONGEST_COMPARED));
  }

  /** The edit distance, in which a scope before the name is free and a swap counts once. */
  private static int distance(String wanted, String name) {
    int[] beforeLast = new int[name.length() + 1];
    int[] last = new int[name.length() + 1];
    int[] row = new int[name.length() + 1];
    for (int j = 1; j < last.length; j++) {
      last[j] = name.charAt(j - 1) == ':' || name.charAt(j - 1) == '.' ? 0 : last[j - 1] + 1;
    }
    for (int i = 1; i <= wanted.length(); i++) {
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int change = wanted.charAt(i - 1) == name.charAt(j - 1) ? 0 : 1;
        row[j] = Math.min(last[j - 1] + change, Math.min(last[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && wanted.charAt(i - 1) == name.charAt(j - 2)
            && wanted.charAt(i - 2) == name.charAt(j - 1)) {
          row[j] = Math.min(row[j], beforeLast[j - 2] + 1);
        }
      }
      int[] free = beforeLast;
      beforeLast = last;
      last = row;
      row = free;
    }
    return last[name.length()];
  }

  private static List<Candidate> filter(List<Candidate> functions, Predicate<Candidate> test) {
    List<Candidate> found = new ArrayList<>();
    for (Candidate function : functions) {
      if (test.test(function)) {
        found.add(function);
      }
    }
    return found;
  }
}
