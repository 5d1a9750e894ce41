package dev.footfall;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One line about what a job lost, guessed or left out. Immutable. */
public final class Warning {
  /** How much a warning matters. More may be added. */
  public enum Severity {
    /** The result is right, and there is something more to know. */
    NOTE,
    /** The result is poorer than it could be. The text gives the cure. */
    WARNING,
    /** Part of an input was unreadable. A strict job fails on this. */
    DAMAGE
  }

  private final Severity severity;
  private final String text;

  /** Creates a warning with a text that is fit to show to a user. */
  public Warning(Severity severity, String text) {
    this.severity = requireNonNull(severity);
    this.text = requireNonNull(text);
  }

  /** How much it matters. */
  public Severity severity() {
    return severity;
  }

  /** What happened, as a result's {@code warnings()} has it. */
  public String text() {
    return text;
  }

  /** Whether {@code other} has the same severity and text. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Warning warning
        && severity == warning.severity
        && text.equals(warning.text);
  }

  /** Agrees with {@link #equals}. */
  @Override
  public int hashCode() {
    return Objects.hash(severity, text);
  }

  /** Its text after {@code note:} or {@code warning:}, for people. */
  @Override
  public String toString() {
    return (severity == Severity.NOTE ? "note: " : "warning: ") + text;
  }
}
