package dev.footfall.internal.probe.fetch;

import dev.footfall.FootfallException;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.probe.fetch.ValueType.Kind;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the kernel's fetch syntax, with any spelling of a register, {@code $argN} and {@code
 * $retval}. The text is parsed and spelled anew, so nothing else can reach the kernel.
 */
final class KernelSyntax {
  static final String NUMBER = "[+-]?(?:0x\\p{XDigit}{1,16}|\\d{1,19})";
  private static final Pattern MEMORY =
      Pattern.compile("([+-])u?(0x\\p{XDigit}{1,16}|\\d{1,18})\\((.+)\\)");
  private static final Pattern ARGUMENT = Pattern.compile("\\$?arg([1-9]\\d?)");
  private static final Pattern STACK = Pattern.compile("\\$stack(\\d{1,4})");

  private KernelSyntax() {}

  /** Whether an expression starts as no variable's name does. */
  static boolean claims(String expression) {
    return "%$+-@\\".indexOf(expression.charAt(0)) >= 0;
  }

  /** Whether a word is a register or a numbered argument, should no variable have that name. */
  static boolean isBareName(String word, Registers registers) {
    return ARGUMENT.matcher(word).matches() || registers.named(word) != null;
  }

  static Value value(String expression, @Nullable ValueType wanted, Point point) {
    if (expression.equals("$comm")) {
      return new Value(Fetch.of(expression), ValueType.STRING);
    }
    Value value = parse(expression, point);
    if (wanted == null) {
      return value;
    }
    boolean namesMemory = "+-@".indexOf(expression.charAt(0)) >= 0;
    return namesMemory ? new Value(value.fetch(), wanted) : Value.convert(value.fetch(), wanted);
  }

  static long number(String text) {
    String digits = text.replace("0x", "");
    return new BigInteger(digits, digits.equals(text) ? 10 : 16).longValue();
  }

  private static Value parse(String text, Point point) {
    Matcher memory = MEMORY.matcher(text);
    if (memory.matches()) {
      Fetch base = parse(memory.group(3), point).fetch();
      return word(base.plus(number(memory.group(1) + memory.group(2))).load());
    }
    Matcher argument = ARGUMENT.matcher(text);
    if (argument.matches()) {
      return argument(Integer.parseInt(argument.group(1)), point);
    }
    Matcher stack = STACK.matcher(text);
    if (stack.matches()) {
      return word(
          point.registers().stackPointer().plus(Long.BYTES * number(stack.group(1))).load());
    }
    if (text.matches("[@\\\\]" + NUMBER)) {
      long number = number(text.substring(1));
      Fetch base = text.startsWith("@+") ? Fetch.inFile(number) : Fetch.constant(number);
      return word(text.startsWith("@") ? base.load() : base);
    }
    return switch (text) {
      case "$retval" -> result(point);
      case "$stack" -> word(point.registers().stackPointer());
      default -> register(text, point.registers());
    };
  }

  private static Value register(String text, Registers registers) {
    Registers.Named register = registers.named(text.startsWith("%") ? text.substring(1) : text);
    if (register == null) {
      throw new FootfallException(
          "'" + text + "' is no register of this processor, and no fetch argument");
    }
    return new Value(register.fetch(), ValueType.of(Kind.HEXADECIMAL, register.size()));
  }

  private static Value argument(int number, Point point) {
    if (number <= point.operands().size()) {
      return UsdtOperand.value(point.operands().get(number - 1), point);
    }
    if (point.stage() != Point.Stage.ENTRY) {
      throw new Unavailable(
          "is known only at a function's entry, or as an argument of a USDT probe");
    }
    return new Value(
        point.registers().argument(number, point.convention()),
        ValueType.of(Kind.SIGNED, Long.BYTES));
  }

  private static Value result(Point point) {
    if (point.stage() == Point.Stage.TAIL_CALL) {
      throw new Unavailable("does not exist yet at a tail call; --kernel-returns waits for it");
    }
    if (point.stage() != Point.Stage.RETURN && point.stage() != Point.Stage.RETURNED) {
      throw new Unavailable("exists only in a %return probe");
    }
    Die type = point.scopes().isEmpty() ? null : Types.of(point.scopes().getFirst());
    ValueType scalar = type == null ? null : Types.scalar(type);
    if (scalar != null && scalar.kind() == Kind.FLOAT) {
      throw new Unavailable("is in a floating-point register, which the kernel cannot fetch");
    }
    return new Value(
        SignedReturn.follows(point) ? SignedReturn.result(point) : point.registers().result(),
        scalar == null ? ValueType.of(Kind.SIGNED, Long.BYTES) : scalar);
  }

  private static Value word(Fetch fetch) {
    return new Value(fetch, ValueType.WORD);
  }
}
