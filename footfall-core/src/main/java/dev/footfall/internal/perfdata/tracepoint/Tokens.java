package dev.footfall.internal.perfdata.tracepoint;

import java.util.ArrayList;
import java.util.List;

/** The words, numbers, strings and operators of a line of C. */
final class Tokens {
  /** Bounds the work for one record. */
  private static final int MOST_TOKENS = 20_000;

  private static final List<String> PAIRS =
      List.of("->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||");

  private final List<String> tokens = new ArrayList<>();
  private int next;

  /** A string becomes its opening quote and its text, with the escapes undone. */
  Tokens(String line) {
    for (int at = 0; at < line.length(); ) {
      at = line.charAt(at) == '"' ? addString(line, at) : addOther(line, at);
    }
    if (tokens.size() > MOST_TOKENS) {
      throw new PrintArgument.Unsupported();
    }
  }

  static boolean isWord(String token) {
    return !token.isEmpty() && Character.isJavaIdentifierStart(token.charAt(0));
  }

  /** Empty past the end. */
  String peek(int ahead) {
    return next + ahead < tokens.size() ? tokens.get(next + ahead) : "";
  }

  String take() {
    if (next == tokens.size()) {
      throw new PrintArgument.Unsupported();
    }
    return tokens.get(next++);
  }

  boolean skip(String token) {
    boolean present = peek(0).equals(token);
    next += present ? 1 : 0;
    return present;
  }

  void expect(String token) {
    if (!skip(token)) {
      throw new PrintArgument.Unsupported();
    }
  }

  private int addString(String line, int quote) {
    StringBuilder text = new StringBuilder("\"");
    int at = quote + 1;
    for (; at < line.length() && line.charAt(at) != '"'; at++) {
      boolean escaped = line.charAt(at) == '\\' && at + 1 < line.length();
      char c = line.charAt(escaped ? ++at : at);
      text.append(escaped && (c == 'n' || c == 't') ? ' ' : c);
    }
    tokens.add(text.toString());
    return at + 1;
  }

  private int addOther(String line, int start) {
    int end = start;
    while (end < line.length() && Character.isJavaIdentifierPart(line.charAt(end))) {
      end++;
    }
    if (end == start) {
      end += PAIRS.stream().anyMatch(pair -> line.startsWith(pair, start)) ? 2 : 1;
    }
    if (!Character.isWhitespace(line.charAt(start))) {
      tokens.add(line.substring(start, end));
    }
    return end;
  }
}
