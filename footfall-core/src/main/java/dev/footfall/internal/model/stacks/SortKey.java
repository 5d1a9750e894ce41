package dev.footfall.internal.model.stacks;

import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.ThreadLabel;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column that a table of costs groups its rows by. */
public enum SortKey {
  COMMAND("comm"),
  THREAD("tid", "pid"),
  FILE("dso"),
  FUNCTION("symbol", "sym"),
  LINE("srcline");

  private final String perfSpellings;

  SortKey(String... perfSpellings) {
    this.perfSpellings = String.join(",", perfSpellings);
  }

  /** The key with our name or perf's, or null. */
  public static @Nullable SortKey named(String name) {
    for (SortKey key : values()) {
      if (key.toString().equals(name) || List.of(key.perfSpellings.split(",", -1)).contains(name)) {
        return key;
      }
    }
    return null;
  }

  boolean isOfThread() {
    return this == COMMAND || this == THREAD;
  }

  String of(ThreadLabel thread) {
    return this == COMMAND ? thread.command() : thread.tid() + ":" + thread.command();
  }

  String of(CodeFile file, Frame frame) {
    if (this == LINE) {
      String position = frame.shortPosition();
      return position == null ? frame.function() : position;
    }
    return this == FILE ? file.shortName() : frame.function();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
