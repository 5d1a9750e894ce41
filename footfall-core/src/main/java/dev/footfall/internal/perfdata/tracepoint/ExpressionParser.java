package dev.footfall.internal.perfdata.tracepoint;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.TracepointFormat.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** Reads the arguments of a print format: C's operators, over the fields of a record. */
final class ExpressionParser {
  private static final int DEEPEST = 100;
  private static final int LONGEST_SEPARATOR = 16;

  /** From the loosest to the tightest. */
  private static final List<Map<String, LongBinaryOperator>> OPERATORS =
      List.of(
          Map.of("||", (a, b) -> truth(a != 0 || b != 0)),
          Map.of("&&", (a, b) -> truth(a != 0 && b != 0)),
          Map.of("|", (a, b) -> a | b),
          Map.of("^", (a, b) -> a ^ b),
          Map.of("&", (a, b) -> a & b),
          Map.of("==", (a, b) -> truth(a == b), "!=", (a, b) -> truth(a != b)),
          Map.of(
              "<", (a, b) -> truth(a < b),
              ">", (a, b) -> truth(a > b),
              "<=", (a, b) -> truth(a <= b),
              ">=", (a, b) -> truth(a >= b)),
          Map.of("<<", (a, b) -> a << b, ">>", (a, b) -> a >>> b),
          Map.of("+", (a, b) -> a + b, "-", (a, b) -> a - b),
          Map.of(
              "*",
              (a, b) -> a * b,
              "/",
              (a, b) -> b == 0 ? 0 : a / b,
              "%",
              (a, b) -> b == 0 ? 0 : a % b));

  private record Step(LongBinaryOperator operator, PrintArgument operand) {}

  private final Tokens tokens;
  private final Map<String, Slot> slots;
  private int depth;

  ExpressionParser(Tokens tokens, Map<String, Slot> slots) {
    this.tokens = tokens;
    this.slots = slots;
  }

  PrintArgument expression() {
    descend();
    PrintArgument condition = binary(0);
    PrintArgument whole = tokens.skip("?") ? choice(condition) : condition;
    depth--;
    return whole;
  }

  private PrintArgument choice(PrintArgument condition) {
    PrintArgument yes = expression();
    tokens.expect(":");
    PrintArgument no = expression();
    return raw -> (condition.number(raw) != 0 ? yes : no).value(raw);
  }

  private PrintArgument binary(int level) {
    if (level == OPERATORS.size()) {
      return unary();
    }
    PrintArgument first = binary(level + 1);
    List<Step> steps = new ArrayList<>();
    for (LongBinaryOperator operator;
        (operator = OPERATORS.get(level).get(tokens.peek(0))) != null; ) {
      tokens.take();
      steps.add(new Step(operator, binary(level + 1)));
    }
    return steps.isEmpty() ? first : raw -> fold(first, steps, raw);
  }

  /** A loop, so that only nesting makes an evaluation deep. */
  private static long fold(PrintArgument first, List<Step> steps, Bytes raw) {
    long value = first.number(raw);
    for (Step step : steps) {
      value = step.operator().applyAsLong(value, step.operand().number(raw));
    }
    return value;
  }

  private PrintArgument unary() {
    String token = tokens.take();
    return switch (token) {
      case "-" -> applied(value -> -value);
      case "~" -> applied(value -> ~value);
      case "!" -> applied(value -> truth(value == 0));
      case "(" -> castOrGroup();
      case "REC" -> field();
      default -> Tokens.isWord(token) ? named(token) : literal(token);
    };
  }

  private PrintArgument applied(LongUnaryOperator operator) {
    PrintArgument operand = operand();
    return raw -> operator.applyAsLong(operand.number(raw));
  }

  private PrintArgument operand() {
    descend();
    PrintArgument operand = unary();
    depth--;
    return operand;
  }

  private PrintArgument castOrGroup() {
    int length = 0;
    while (Tokens.isWord(tokens.peek(length)) || (length > 0 && tokens.peek(length).equals("*"))) {
      length++;
    }
    if (length == 0 || !tokens.peek(length).equals(")")) {
      PrintArgument group = expression();
      tokens.expect(")");
      return group;
    }
    List<String> type = new ArrayList<>();
    while (!tokens.skip(")")) {
      type.add(tokens.take());
    }
    return switch (String.join(" ", type)) {
      case "u8", "__u8", "unsigned char" -> applied(value -> value & 0xff);
      case "u16", "__u16", "unsigned short" -> applied(value -> value & 0xffff);
      case "u32", "__u32", "unsigned", "unsigned int" -> applied(value -> value & 0xffffffffL);
      case "s32", "int" -> applied(value -> (int) value);
      default -> operand();
    };
  }

  private PrintArgument field() {
    tokens.expect("->");
    Slot slot = slot();
    if (!tokens.skip("[")) {
      return raw -> Fields.value(slot, raw);
    }
    PrintArgument index = expression();
    tokens.expect("]");
    return raw -> Fields.element(slot, index.number(raw), raw);
  }

  private Slot slot() {
    Slot slot = slots.get(tokens.take());
    if (slot == null) {
      throw new PrintArgument.Unsupported();
    }
    return slot;
  }

  private PrintArgument named(String name) {
    if (!tokens.skip("(")) {
      return _ -> {
        throw new PrintArgument.Unsupported(); // an enumerator, which matters only if it is reached
      };
    }
    PrintArgument call =
        switch (name) {
          case "__get_str" -> {
            Slot slot = slot();
            yield raw -> Fields.value(slot, raw);
          }
          case "__print_symbolic", "__print_symbolic_u64" -> symbolic();
          case "__print_flags", "__print_flags_u64" -> flags();
          default -> throw new PrintArgument.Unsupported();
        };
    tokens.expect(")");
    return call;
  }

  private PrintArgument symbolic() {
    PrintArgument value = expression();
    ValueNames names = table();
    return raw -> names.nameOf(value.number(raw));
  }

  private PrintArgument flags() {
    PrintArgument value = expression();
    tokens.expect(",");
    // A separator is repeated, so one that was itself made of flags would grow exponentially.
    String quoted = tokens.take();
    if (!quoted.startsWith("\"") || quoted.length() > LONGEST_SEPARATOR) {
      throw new PrintArgument.Unsupported();
    }
    String separator = quoted.substring(1);
    ValueNames names = table();
    return raw -> names.flagsIn(value.number(raw), separator);
  }

  private ValueNames table() {
    ValueNames names = new ValueNames();
    while (tokens.skip(",") && tokens.skip("{")) {
      if (!tokens.skip("}")) {
        PrintArgument value = expression();
        tokens.expect(",");
        names.add(value, expression());
        tokens.expect("}");
      }
    }
    return names;
  }

  private PrintArgument literal(String token) {
    if (token.startsWith("\"")) {
      StringBuilder joined = new StringBuilder(token.substring(1));
      while (tokens.peek(0).startsWith("\"")) {
        joined.append(tokens.take().substring(1));
      }
      String text = joined.toString();
      return _ -> text;
    }
    String digits = token.replaceFirst("[uUlL]{1,3}$", "");
    try {
      Long number =
          digits.startsWith("0x")
              ? Long.parseUnsignedLong(digits.substring(2), 16)
              : Long.parseUnsignedLong(digits, digits.startsWith("0") ? 8 : 10);
      return _ -> number;
    } catch (NumberFormatException _) {
      throw new PrintArgument.Unsupported();
    }
  }

  private void descend() {
    if (++depth > DEEPEST) {
      throw new PrintArgument.Unsupported();
    }
  }

  private static long truth(boolean holds) {
    return holds ? 1 : 0;
  }
}
