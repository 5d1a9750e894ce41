package dev.footfall.internal.demangle;

import java.util.List;

/** How tightly a C++ expression binds, tightest first. */
enum Precedence {
  PRIMARY,
  POSTFIX,
  UNARY,
  CAST,
  MEMBER_POINTER,
  MULTIPLICATIVE,
  ADDITIVE,
  SHIFT,
  THREE_WAY,
  RELATIONAL,
  EQUALITY,
  BIT_AND,
  BIT_XOR,
  BIT_OR,
  AND,
  OR,
  CONDITIONAL,
  ASSIGNMENT,
  COMMA;

  /** The operand, in parentheses if it binds more loosely than this. */
  Node admitting(Node operand) {
    return compareTo(of(operand)) < 0 ? Node.phrase("(%)", operand) : operand;
  }

  /** The operand, in parentheses unless it binds more tightly than this. */
  Node excluding(Node operand) {
    return compareTo(of(operand)) <= 0 ? Node.phrase("(%)", operand) : operand;
  }

  Node phrase(String pattern, Node... parts) {
    return new Node.Phrase(this, pattern, List.of(parts));
  }

  private static Precedence of(Node node) {
    Node bare = node instanceof Node.Angled angled ? angled.expression() : node;
    return bare instanceof Node.Phrase phrase ? phrase.precedence() : PRIMARY;
  }
}
