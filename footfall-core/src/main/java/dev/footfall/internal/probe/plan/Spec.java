package dev.footfall.internal.probe.plan;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code [NAME=]PLACE[%return] [ARGUMENT...]}, cut into words. A place may have spaces, so only the
 * binary can tell at which word the arguments start.
 */
record Spec(@Nullable String name, List<String> words) {
  static final String RETURN = "%return";

  /** Each number of words is tried as a function's name. */
  private static final int MAX_WORDS = 1024;

  static Spec parse(String text) {
    String rest = text.strip();
    if (!Text.printable(rest).equals(rest)) {
      throw new FootfallException(
          "'" + Text.printable(rest) + "' is no spec: it has a control character");
    }
    int equals = rest.indexOf('=');
    String before = equals < 0 ? null : rest.substring(0, equals);
    String name =
        before == null || before.contains(" ") || before.contains("operator") ? null : before;
    if (name != null && (!KernelText.isName(name) || name.length() > KernelText.MAX_NAME_LENGTH)) {
      throw new FootfallException(
          "'"
              + name
              + "' cannot name a probe; use up to "
              + KernelText.MAX_NAME_LENGTH
              + " letters, digits and _, and start with no digit");
    }
    rest = name == null ? rest : rest.substring(equals + 1).strip();
    if (rest.isEmpty()) {
      throw new FootfallException("'" + text.strip() + "' names nothing to probe");
    }
    List<String> words = List.of(rest.split(" +", -1));
    if (words.size() > MAX_WORDS) {
      throw new FootfallException("a spec cannot have more than " + MAX_WORDS + " words");
    }
    return new Spec(name, words);
  }

  String text() {
    return String.join(" ", words);
  }
}
