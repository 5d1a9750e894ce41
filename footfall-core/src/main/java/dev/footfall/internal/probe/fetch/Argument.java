package dev.footfall.internal.probe.fetch;

import dev.footfall.FootfallException;
import dev.footfall.internal.dwarf.Die;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a user asks for with each hit: {@code [NAME=]EXPRESSION[:TYPE]}.
 *
 * @param name what it is called in a hit
 * @param type null to take the expression's own
 */
public record Argument(
    String name, boolean isNamedByUser, String expression, @Nullable ValueType type) {
  /** The kernel's limit is 32, and a number may have to be added. */
  private static final int MAX_NAME_LENGTH = 28;

  private static final int MAX_LENGTH = 256;
  private static final Pattern PARTS = Pattern.compile("(?:([^=]*)=)?([^=:]+)(?::(.+))?");
  private static final Pattern WORD = Pattern.compile("(?<![0-9A-Za-z_])[A-Za-z_][A-Za-z0-9_]*");

  public static Argument parse(String text) {
    Matcher parts = PARTS.matcher(text);
    if (text.length() > MAX_LENGTH || !parts.matches()) {
      throw malformed(text);
    }
    String name = parts.group(1);
    String expression = parts.group(2);
    if (!KernelSyntax.claims(expression) && SourceExpression.variableIn(expression) == null) {
      throw malformed(text);
    }
    if (name != null && (!WORD.matcher(name).matches() || name.length() > MAX_NAME_LENGTH)) {
      throw new FootfallException(
          "'"
              + name
              + "' cannot name an argument; use up to "
              + MAX_NAME_LENGTH
              + " letters, digits and _");
    }
    ValueType type = parts.group(3) == null ? null : ValueType.parse(parts.group(3));
    if (parts.group(3) != null && type == null) {
      throw new FootfallException(
          "'"
              + parts.group(3)
              + "' is no type; there are s8 to s64, u8 to u64, x8 to x64, f32, f64,"
              + " arrays such as u8[16], string, and bit fields such as b4@8/32");
    }
    return new Argument(name == null ? lastWord(expression) : name, name != null, expression, type);
  }

  /**
   * How to fetch it at a point.
   *
   * @throws Unavailable if it has no value there
   */
  public Value at(Point point) {
    String variableName = SourceExpression.variableIn(expression);
    boolean isOperand = !point.operands().isEmpty() && expression.matches("arg\\d+");
    if (variableName == null || isOperand) {
      return KernelSyntax.value(expression, type, point);
    }
    Die variable = Variables.find(variableName, point);
    if (variable == null && KernelSyntax.isBareName(expression, point.registers())) {
      return KernelSyntax.value(expression, type, point);
    }
    if (variable == null) {
      throw unknown(point);
    }
    if (point.stage() == Point.Stage.RETURNED && isLocal(variableName, point)) {
      throw new Unavailable("is gone when the kernel's return probe fires");
    }
    return SourceExpression.value(expression, variable, type, point);
  }

  /** Whether it starts from a variable that the function's prologue has yet to store. */
  public boolean needsPrologue(List<Die> scopes) {
    String variableName = SourceExpression.variableIn(expression);
    for (Die variable : variableName == null ? List.<Die>of() : Variables.locals(scopes)) {
      if (variableName != null && variableName.equals(variable.name())) {
        return LocationReader.isFixedInFrame(variable);
      }
    }
    return false;
  }

  private static boolean isLocal(String variableName, Point point) {
    return Variables.localNames(point).contains(variableName);
  }

  private static Unavailable unknown(Point point) {
    if (point.scopes().isEmpty()) {
      return new Unavailable(
          "needs debug information, which this code lacks; build with -g, or use $arg1 or a register");
    }
    Set<String> names = Variables.localNames(point);
    return new Unavailable(
        "names no variable" + (names.isEmpty() ? "" : "; there are " + String.join(", ", names)));
  }

  private static String lastWord(String expression) {
    String last = "value";
    for (Matcher word = WORD.matcher(expression); word.find(); ) {
      last = word.group();
    }
    return last.substring(0, Math.min(last.length(), MAX_NAME_LENGTH));
  }

  private static FootfallException malformed(String text) {
    return new FootfallException(
        "'" + text + "' is no argument; these are: n, p->b, %di, $arg1, size=+8(%di):u32");
  }
}
