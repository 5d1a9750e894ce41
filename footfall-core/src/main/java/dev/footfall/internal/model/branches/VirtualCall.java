package dev.footfall.internal.model.branches;

import java.util.List;

/**
 * A place in the source that reads virtual tables.
 *
 * @param function demangled
 * @param position {@code file:line}, or an address where there is no line
 * @param types most often first
 */
public record VirtualCall(String function, String position, long loads, List<Type> types) {
  /** The demangled class of the objects that arrived, and how often they did. */
  public record Type(String name, long loads) {}
}
