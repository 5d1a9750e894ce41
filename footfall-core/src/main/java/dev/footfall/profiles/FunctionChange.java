package dev.footfall.profiles;

import dev.footfall.internal.model.report.Comparison;

/**
 * What happened to one function between two profiles. Every figure is in percent of the whole
 * earlier profile. Immutable.
 */
public final class FunctionChange {
  private final Comparison.Change change;

  FunctionChange(Comparison.Change change) {
    this.change = change;
  }

  /** The function's name, and its line where lines are told apart. */
  public String name() {
    return change.function();
  }

  /** Its own cost before. */
  public double selfBefore() {
    return change.self().before();
  }

  /** Its own cost after. */
  public double selfAfter() {
    return change.self().after();
  }

  /** Its cost with its callees before. */
  public double totalBefore() {
    return change.total().before();
  }

  /** Its cost with its callees after. */
  public double totalAfter() {
    return change.total().after();
  }

  /** Whether either cost changed by more than noise explains. */
  public boolean isReal() {
    return change.isReal();
  }

  /** The larger of the two changes, where one that may be noise counts as 0. */
  public double realGrowth() {
    return change.realGrowth();
  }

  /** Its name and verdict, for people. */
  @Override
  public String toString() {
    return name() + ": " + change.verdict();
  }
}
