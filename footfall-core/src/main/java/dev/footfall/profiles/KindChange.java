package dev.footfall.profiles;

import dev.footfall.CostKind;
import dev.footfall.internal.model.report.Comparison;

/**
 * What happened to one kind of cost between two profiles. Every figure is in percent of the whole
 * earlier profile. Immutable.
 */
public final class KindChange {
  private final Comparison.Part part;

  KindChange(Comparison.Part part) {
    this.part = part;
  }

  /** Whose cost it is. */
  public CostKind kind() {
    return part.kind();
  }

  /** The cost before. */
  public double before() {
    return part.cost().before();
  }

  /** The cost after. */
  public double after() {
    return part.cost().after();
  }

  /** Whether it changed by more than its own noise explains. */
  public boolean isReal() {
    return part.cost().real();
  }

  /** Its kind and verdict, for people. */
  @Override
  public String toString() {
    return kind().label() + ": " + part.cost().verdict();
  }
}
