package dev.footfall.internal.probe;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.probe.fetch.ValueType;
import dev.footfall.internal.probe.plan.Field;
import dev.footfall.internal.probe.plan.Probe;
import dev.footfall.internal.probe.plan.ProbedInstruction;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One firing of a probe.
 *
 * @param isAfterJump whether the site is a tail call, and this is where that call came back
 * @param time on the monotonic clock, in nanoseconds
 * @param call the same number for the entry and the exit of one call, if the probe times calls
 * @param arguments for each of the probe's first fields a Long, a Double, a String, a list of
 *     numbers, or null if it has no value
 */
public record Hit(
    int probeIndex,
    Probe probe,
    int siteIndex,
    boolean isAfterJump,
    int pid,
    int tid,
    long time,
    Call call,
    List<@Nullable Object> arguments) {

  /** A stack frame: a place on a thread's stack or, where stacks move, on a task's. */
  public record Call(int pid, long function, long task, long frame) {
    static final Call UNTIMED = new Call(0, 0, 0, 0);
  }

  public ProbedInstruction site() {
    return probe.sites().get(siteIndex);
  }

  /** For example {@code 12.000000345 17/18 parse size=5}. */
  public String describe() {
    String digits = "0".repeat(Math.max(0, 10 - Long.toString(time).length())) + time;
    int point = digits.length() - 9;
    String line =
        digits.substring(0, point)
            + "."
            + digits.substring(point)
            + " "
            + pid
            + "/"
            + tid
            + " "
            + probe.name();
    String function = probe.sites().size() == 1 ? "" : " (" + site().function() + ")";
    return Text.printable(
        line + function + (arguments.isEmpty() ? "" : " " + describe(probe, arguments)));
  }

  static String describe(Probe probe, List<? extends @Nullable Object> arguments) {
    StringJoiner text = new StringJoiner(" ");
    for (int i = 0; i < arguments.size(); i++) {
      Field field = probe.fields().get(i);
      text.add(field.name() + "=" + spell(arguments.get(i), field.type().kind()));
    }
    return text.toString();
  }

  private static String spell(@Nullable Object value, ValueType.Kind kind) {
    return switch (value) {
      case null -> "?";
      case String text -> '"' + text + '"';
      case List<?> elements ->
          elements.stream().map(each -> spell(each, kind)).toList().toString().replace(" ", "");
      case Long number when kind == ValueType.Kind.HEXADECIMAL -> Text.hex(number);
      case Long number when kind == ValueType.Kind.UNSIGNED -> Long.toUnsignedString(number);
      default -> value.toString();
    };
  }
}
