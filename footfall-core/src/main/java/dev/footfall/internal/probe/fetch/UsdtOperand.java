package dev.footfall.internal.probe.fetch;

import static dev.footfall.internal.probe.fetch.KernelSyntax.NUMBER;

import dev.footfall.internal.probe.fetch.ValueType.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One argument of a USDT probe, such as {@code -4@8(%rbx)}, {@code 8f@%rax} or {@code 8@[sp, 16]}.
 */
final class UsdtOperand {
  private static final Pattern SIZED = Pattern.compile("(-?)([1248])(f?)@(.+)");
  private static final Pattern X86_MEMORY =
      Pattern.compile("([^(]*)\\((?:%(?!rip)(\\w+))?(?:, *%(\\w+)(?:, *([1248]))?)?\\)");
  private static final Pattern ARM_INDEXED =
      Pattern.compile("\\[(\\w+), *(x\\d+)(?:, *lsl #?([0-3]))?\\]");
  private static final Pattern ARM_MEMORY =
      Pattern.compile("\\[(\\w+)(?:, *#?(" + NUMBER + "))?\\]");
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?:(" + NUMBER + ")\\+)?([A-Za-z_.][\\w.]*)(" + NUMBER + ")?(?:\\(%rip\\))?");

  private UsdtOperand() {}

  static Value value(String operand, Point point) {
    Matcher sized = SIZED.matcher(operand);
    return new Value(fetch(sized.matches() ? sized.group(4) : operand, point), typeOf(operand));
  }

  private static Fetch fetch(String text, Point point) {
    boolean isX86 = point.registers() == Registers.X86_64;
    if (text.matches((isX86 ? "\\$" : "#?") + NUMBER)) {
      return Fetch.constant(KernelSyntax.number(text.replaceFirst("[$#]", "")));
    }
    return isX86 ? onX86(text, point) : onArm(text, point);
  }

  private static Fetch onX86(String text, Point point) {
    Matcher memory = X86_MEMORY.matcher(text);
    if (!memory.matches()) {
      long address = addressOf(text, point);
      return address != -1
          ? point.variableAt(address).load()
          : register(text.replaceFirst("^%", ""), text, point);
    }
    // Only code that is linked to a fixed address adds a register to a symbol.
    String written = memory.group(1).isEmpty() ? "0" : memory.group(1);
    boolean isNumber = written.matches(NUMBER);
    long displacement = isNumber ? KernelSyntax.number(written) : addressOf(written, point);
    if (!isNumber && displacement == -1) {
      throw unfetchable(text);
    }
    Fetch base =
        memory.group(2) == null ? Fetch.constant(0) : register(memory.group(2), text, point);
    if (memory.group(3) == null) {
      return base.plus(displacement).load();
    }
    Fetch index = register(memory.group(3), text, point);
    int scale = memory.group(4) == null ? 1 : Integer.parseInt(memory.group(4));
    return base.isConstant() && scale == 1
        ? index.plus(displacement).load()
        : base.plus(displacement).loadAt(new Fetch.Index(index, scale));
  }

  private static Fetch onArm(String text, Point point) {
    Matcher memory = ARM_MEMORY.matcher(text);
    if (memory.matches()) {
      return register(memory.group(1), text, point).plus(numberOrZero(memory.group(2))).load();
    }
    Matcher indexed = ARM_INDEXED.matcher(text);
    if (indexed.matches()) {
      Fetch index = register(indexed.group(2), text, point);
      return register(indexed.group(1), text, point)
          .loadAt(new Fetch.Index(index, 1 << numberOrZero(indexed.group(3))));
    }
    return register(text, text, point);
  }

  /** The link-time address that a symbol with offsets means, or -1. */
  private static long addressOf(String text, Point point) {
    Matcher variable = VARIABLE.matcher(text);
    long address = variable.matches() ? point.binary().addressOf(variable.group(2)) : -1;
    return address == -1
        ? -1
        : address + numberOrZero(variable.group(1)) + numberOrZero(variable.group(3));
  }

  private static Unavailable unfetchable(String operand) {
    return new Unavailable("is in " + operand + ", which the kernel cannot fetch");
  }

  private static Fetch register(String name, String operand, Point point) {
    Registers.Named register = point.registers().named(name);
    if (register == null) {
      throw unfetchable(operand);
    }
    return register.fetch();
  }

  private static long numberOrZero(@Nullable String text) {
    return text == null ? 0 : KernelSyntax.number(text);
  }

  private static ValueType typeOf(String operand) {
    Matcher sized = SIZED.matcher(operand);
    if (!sized.matches()) {
      return ValueType.WORD;
    }
    int size = Integer.parseInt(sized.group(2));
    Kind kind = sized.group(1).isEmpty() ? Kind.UNSIGNED : Kind.SIGNED;
    boolean isFloat = !sized.group(3).isEmpty() && size >= Float.BYTES;
    return ValueType.of(isFloat ? Kind.FLOAT : kind, size);
  }
}
