package dev.footfall.internal.runtime.cpython;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The classes and functions around each line of a source file. The code objects of 3.9 and 3.10 do
 * not know their qualified names, so those are found here.
 */
final class SourceScopes {
  private static final Pattern DEFINITION =
      Pattern.compile("(?U)(?:async[ \\t]+)?(def|class)[ \\t]+(\\w{1,256})");
  private static final int DEEPEST = 100;

  /**
   * A statement.
   *
   * @param prefix what qualifies a name that is defined in it
   * @param defines the name of its function or class, "@" for a decorator, or else empty
   */
  private record Statement(String prefix, String defines) {}

  private record Scope(int indentation, String prefix) {}

  /** By first line. One that adds nothing to the one before it is left out. */
  private final TreeMap<Integer, Statement> statements = new TreeMap<>();

  private final Deque<Scope> scopes = new ArrayDeque<>();

  // Where a line ends: inside which string, and how many brackets.
  private String openQuote = "";
  private int brackets;

  SourceScopes(String source) {
    int number = 0;
    boolean isContinued = false;
    for (String line : source.lines().toList()) {
      number++;
      String text = line.stripLeading();
      if (!isContinued && !text.isEmpty() && !text.startsWith("#")) {
        begin(number, line.length() - text.length(), text);
      }
      isContinued = scan(text);
    }
  }

  /** The name as it is, unless the source has its definition at that line. */
  String qualify(String name, int firstLine) {
    Map.Entry<Integer, Statement> found = statements.floorEntry(firstLine);
    if (found == null || name.equals("<module>")) {
      return name;
    } else if (name.startsWith("<")) { // a lambda or a comprehension
      return found.getValue().prefix + name;
    }
    if (found.getValue().defines.equals("@")) {
      found = statements.higherEntry(firstLine);
    }
    return found != null && found.getValue().defines.equals(name)
        ? found.getValue().prefix + name
        : name;
  }

  private void begin(int line, int indentation, String text) {
    while (!scopes.isEmpty() && scopes.getFirst().indentation >= indentation) {
      scopes.removeFirst();
    }
    String prefix = scopes.isEmpty() ? "" : scopes.getFirst().prefix;
    String defines = text.startsWith("@") ? "@" : "";
    Matcher definition = DEFINITION.matcher(text);
    if (definition.lookingAt() && scopes.size() < DEEPEST) {
      defines = definition.group(2);
      String inside = definition.group(1).equals("class") ? "." : ".<locals>.";
      scopes.addFirst(new Scope(indentation, prefix + defines + inside));
    }
    Statement last = statements.isEmpty() ? null : statements.lastEntry().getValue();
    if (last == null || !last.prefix.equals(prefix) || !last.defines.equals(defines)) {
      statements.put(line, new Statement(prefix, defines));
    }
  }

  /** Returns whether the statement goes on in the next line. */
  private boolean scan(String line) {
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '\\') {
        if (++i == line.length()) {
          return true;
        }
      } else if (!openQuote.isEmpty()) {
        if (line.startsWith(openQuote, i)) {
          i += openQuote.length() - 1;
          openQuote = "";
        }
      } else if (c == '#') {
        break;
      } else if (c == '"' || c == '\'') {
        String triple = String.valueOf(c).repeat(3);
        openQuote = line.startsWith(triple, i) ? triple : String.valueOf(c);
        i += openQuote.length() - 1;
      } else if ("([{".indexOf(c) >= 0) {
        brackets++;
      } else if (")]}".indexOf(c) >= 0) {
        brackets--;
      }
    }
    return !openQuote.isEmpty() || brackets > 0;
  }
}
