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
  private static final Pattern X86_MEMORY = Pattern.compile("(" + NUMBER + ")?\\(%(\\w+)\\)");
  private static final Pattern ARM_MEMORY =
      Pattern.compile("\\[(\\w+)(?:, *#?(" + NUMBER + "))?\\]");
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?:(" + NUMBER + ")\\+)?([A-Za-z_.][\\w.]*)(" + NUMBER + ")?(?:\\(%rip\\))?");

  private UsdtOperand() {}

  static Value value(String operand, Point point) {
    Matcher sized = SIZED.matcher(operand);
    if (!sized.matches()) {
      return new Value(fetch(operand, point), ValueType.WORD);
    }
    int size = Integer.parseInt(sized.group(2));
    Kind kind = sized.group(1).isEmpty() ? Kind.UNSIGNED : Kind.SIGNED;
    boolean isFloat = !sized.group(3).isEmpty() && size >= Float.BYTES;
    return new Value(fetch(sized.group(4), point), ValueType.of(isFloat ? Kind.FLOAT : kind, size));
  }

  private static Fetch fetch(String text, Point point) {
    boolean isX86 = point.registers() == Registers.X86_64;
    if (text.matches((isX86 ? "\\$" : "#?") + NUMBER)) {
      return Fetch.constant(KernelSyntax.number(text.replaceFirst("[$#]", "")));
    }
    Matcher memory = (isX86 ? X86_MEMORY : ARM_MEMORY).matcher(text);
    if (memory.matches()) {
      Fetch base = register(memory.group(isX86 ? 2 : 1), text, point);
      return base.plus(numberOrZero(memory.group(isX86 ? 1 : 2))).load();
    }
    Matcher variable = VARIABLE.matcher(text);
    long address = isX86 && variable.matches() ? point.binary().addressOf(variable.group(2)) : -1;
    if (address != -1) {
      return point
          .variableAt(address + numberOrZero(variable.group(1)) + numberOrZero(variable.group(3)))
          .load();
    }
    return register(isX86 && text.startsWith("%") ? text.substring(1) : text, text, point);
  }

  private static Fetch register(String name, String operand, Point point) {
    Registers.Named register = point.registers().named(name);
    if (register == null) {
      throw new Unavailable("is in " + operand + ", which the kernel cannot fetch");
    }
    return register.fetch();
  }

  private static long numberOrZero(@Nullable String text) {
    return text == null ? 0 : KernelSyntax.number(text);
  }
}
