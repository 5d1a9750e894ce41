package dev.footfall;

import java.util.Locale;

/** A column that a table of costs groups its rows by. More may be added. */
public enum SortKey {
  /** The thread's name. */
  COMMAND,
  /** The thread's id and name. */
  THREAD,
  /** The binary. */
  FILE,
  /** The function, inlined or not. */
  FUNCTION,
  /** The source file and line. */
  LINE,
  /** The path of the cgroup. */
  CGROUP,
  /** The first 12 digits of the container's id. */
  CONTAINER;

  /** Its name in lower case, as it heads its column. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
