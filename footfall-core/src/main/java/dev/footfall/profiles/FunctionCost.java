package dev.footfall.profiles;

import dev.footfall.internal.model.stacks.CostTable;

/** The cost of one function, in its profile's {@link Profile#unit}. Immutable. */
public final class FunctionCost {
  private final CostTable.Row row;

  FunctionCost(CostTable.Row row) {
    this.row = row;
  }

  /** The demangled name without parameters, or a placeholder in brackets if it has none. */
  public String name() {
    return row.values().get(0);
  }

  /** The name, without directories, of the binary that the function is in. */
  public String file() {
    return row.values().get(1);
  }

  /** The weight of the samples in the function itself. */
  public long self() {
    return row.self();
  }

  /** The weight of the samples in the function and in all that it called. */
  public long total() {
    return row.total();
  }

  /** Its name, file and costs, for people. */
  @Override
  public String toString() {
    return name() + " in " + file() + ": self " + self() + ", total " + total();
  }
}
