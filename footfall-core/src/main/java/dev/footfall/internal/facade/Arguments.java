package dev.footfall.internal.facade;

import dev.footfall.FootfallException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The checks of a library call's arguments. Each fails with {@link IllegalArgumentException}. */
public final class Arguments {
  private Arguments() {}

  public static long positive(String what, long value) {
    if (value < 1) {
      throw new IllegalArgumentException(what + " must be at least 1, not " + value);
    }
    return value;
  }

  public static int within(String what, long value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          what + " must be from " + least + " to " + most + ", not " + value);
    }
    return (int) value;
  }

  /** A process or thread id, which callers give as {@link ProcessHandle#pid} does. */
  public static int id(long id) {
    return within("a process or thread id", id, 0, Integer.MAX_VALUE);
  }

  /** At least one {@link #id}. */
  public static List<Integer> ids(long... ids) {
    List<Integer> checked = new ArrayList<>();
    for (long id : ids) {
      checked.add(id(id));
    }
    return some("list of processes", checked);
  }

  /** A copy of a list that has at least one element, and no null. */
  public static <T> List<T> some(String what, List<T> values) {
    if (values.isEmpty()) {
      throw new IllegalArgumentException("no " + what + " was given");
    }
    return List.copyOf(values);
  }

  /** An id as a file may have it, where -1 stands for an unknown one. */
  public static int recordedId(long id) {
    return within("a process or thread id", id, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  /** Runs a parser on an argument, whose mistakes are the caller's and not an input's. */
  public static <T> T parsed(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (FootfallException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
