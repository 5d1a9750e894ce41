package dev.footfall.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import dev.footfall.cli.Main;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A footfall command line, which runs in this process. */
record Command(List<String> words, boolean mayRefuse) {
  private static final String ERROR = "footfall: error: ";

  /** How a command ended, in one of the two ways allowed. */
  record Outcome(boolean succeeded, String messages) {}

  /** A part that is a collection stands for its elements. */
  static Command of(Object... parts) {
    List<String> words = new ArrayList<>();
    for (Object part : parts) {
      words.addAll(
          part instanceof Collection<?> several
              ? of(several.toArray()).words()
              : List.of(part.toString()));
    }
    return new Command(words, true);
  }

  /** For damage that may cost a part of the result, but never all of it. */
  Command mustSucceed() {
    return new Command(words, false);
  }

  /**
   * Runs it, and discards its result.
   *
   * @throws AssertionError unless it gave a result, or refused its input in one line
   */
  Outcome run() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            words.toArray(String[]::new), OutputStream.nullOutputStream(), err, this::requireOurs);
    String messages = err.toString(UTF_8);
    long errors = messages.lines().filter(line -> line.startsWith(ERROR)).count();
    if (errors != (status == 0 ? 0 : 1) || !messages.lines().allMatch(Command::isMessage)) {
      throw new AssertionError(this + " exited with " + status + ", saying:\n" + messages);
    }
    if (status != 0 && !mayRefuse) {
      throw new AssertionError(this + " gave no result:\n" + messages);
    }
    return new Outcome(status == 0, messages);
  }

  /** The command prints one line for a bug or a full heap too, so the line proves nothing. */
  private void requireOurs(Throwable failure) {
    if (!(failure instanceof FootfallException)) {
      throw new AssertionError(this + " failed with " + failure, failure);
    }
  }

  private static boolean isMessage(String line) {
    return line.startsWith("footfall: ") && line.chars().noneMatch(Character::isISOControl);
  }

  @Override
  public String toString() {
    return "footfall " + String.join(" ", words);
  }
}
