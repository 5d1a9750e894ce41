package dev.footfall.internal.model;

import java.util.regex.Pattern;

/** Threads of one pool have names that differ only in their numbers. */
public final class ThreadPools {
  private static final Pattern NUMBER = Pattern.compile("[0-9]+");

  private ThreadPools() {}

  /** {@code pool-*-thread-*} for {@code pool-1-thread-7}. */
  public static String of(String threadName) {
    return NUMBER.matcher(threadName).replaceAll("*");
  }
}
