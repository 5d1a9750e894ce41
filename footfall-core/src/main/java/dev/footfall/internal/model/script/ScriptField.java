package dev.footfall.internal.model.script;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What can be printed of a sample. The names are those of {@code perf script -F}. */
public enum ScriptField {
  COMM,
  PID,
  TID,
  CPU,
  TIME,
  PERIOD,
  EVENT,
  TRACE,
  ADDR,
  WEIGHT,
  IP,
  SYM,
  SYMOFF,
  DSO,
  SRCLINE,
  BRSTACK,
  BRSTACKSYM;

  public static @Nullable ScriptField named(String name) {
    for (ScriptField field : values()) {
      if (field.toString().equals(name)) {
        return field;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
