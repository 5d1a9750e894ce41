package dev.footfall.internal.demangle;

import static dev.footfall.internal.demangle.Precedence.ADDITIVE;
import static dev.footfall.internal.demangle.Precedence.AND;
import static dev.footfall.internal.demangle.Precedence.ASSIGNMENT;
import static dev.footfall.internal.demangle.Precedence.BIT_AND;
import static dev.footfall.internal.demangle.Precedence.BIT_OR;
import static dev.footfall.internal.demangle.Precedence.BIT_XOR;
import static dev.footfall.internal.demangle.Precedence.COMMA;
import static dev.footfall.internal.demangle.Precedence.EQUALITY;
import static dev.footfall.internal.demangle.Precedence.MEMBER_POINTER;
import static dev.footfall.internal.demangle.Precedence.MULTIPLICATIVE;
import static dev.footfall.internal.demangle.Precedence.OR;
import static dev.footfall.internal.demangle.Precedence.POSTFIX;
import static dev.footfall.internal.demangle.Precedence.RELATIONAL;
import static dev.footfall.internal.demangle.Precedence.SHIFT;
import static dev.footfall.internal.demangle.Precedence.THREE_WAY;
import static dev.footfall.internal.demangle.Precedence.UNARY;

/** A C++ operator that a function can be named after. */
record Operator(String symbol, Precedence precedence) {
  static Operator of(String code) {
    return switch (code) {
      case "cl" -> new Operator("()", POSTFIX);
      case "ix" -> new Operator("[]", POSTFIX);
      case "pt" -> new Operator("->", POSTFIX);
      case "pp" -> new Operator("++", POSTFIX);
      case "mm" -> new Operator("--", POSTFIX);
      case "nw" -> new Operator("new", UNARY);
      case "na" -> new Operator("new[]", UNARY);
      case "dl" -> new Operator("delete", UNARY);
      case "da" -> new Operator("delete[]", UNARY);
      case "aw" -> new Operator("co_await", UNARY);
      case "ps" -> new Operator("+", UNARY);
      case "ng" -> new Operator("-", UNARY);
      case "ad" -> new Operator("&", UNARY);
      case "de" -> new Operator("*", UNARY);
      case "co" -> new Operator("~", UNARY);
      case "nt" -> new Operator("!", UNARY);
      case "pm" -> new Operator("->*", MEMBER_POINTER);
      case "ml" -> new Operator("*", MULTIPLICATIVE);
      // Not what C++ says, but how llvm-cxxfilt places the parentheses.
      case "dv" -> new Operator("/", ASSIGNMENT);
      case "rm" -> new Operator("%", MULTIPLICATIVE);
      case "pl" -> new Operator("+", ADDITIVE);
      case "mi" -> new Operator("-", ADDITIVE);
      case "ls" -> new Operator("<<", SHIFT);
      case "rs" -> new Operator(">>", SHIFT);
      case "ss" -> new Operator("<=>", THREE_WAY);
      case "lt" -> new Operator("<", RELATIONAL);
      case "gt" -> new Operator(">", RELATIONAL);
      case "le" -> new Operator("<=", RELATIONAL);
      case "ge" -> new Operator(">=", RELATIONAL);
      case "eq" -> new Operator("==", EQUALITY);
      case "ne" -> new Operator("!=", EQUALITY);
      case "an" -> new Operator("&", BIT_AND);
      case "eo" -> new Operator("^", BIT_XOR);
      case "or" -> new Operator("|", BIT_OR);
      case "aa" -> new Operator("&&", AND);
      case "oo" -> new Operator("||", OR);
      case "aS" -> new Operator("=", ASSIGNMENT);
      case "pL" -> new Operator("+=", ASSIGNMENT);
      case "mI" -> new Operator("-=", ASSIGNMENT);
      case "mL" -> new Operator("*=", ASSIGNMENT);
      case "dV" -> new Operator("/=", ASSIGNMENT);
      case "rM" -> new Operator("%=", ASSIGNMENT);
      case "aN" -> new Operator("&=", ASSIGNMENT);
      case "oR" -> new Operator("|=", ASSIGNMENT);
      case "eO" -> new Operator("^=", ASSIGNMENT);
      case "lS" -> new Operator("<<=", ASSIGNMENT);
      case "rS" -> new Operator(">>=", ASSIGNMENT);
      case "cm" -> new Operator(",", COMMA);
      default -> throw new Undecodable();
    };
  }
}
