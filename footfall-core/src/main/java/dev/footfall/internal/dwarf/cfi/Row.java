package dev.footfall.internal.dwarf.cfi;

import java.util.List;

/**
 * The rules that hold from {@code start} to the next row.
 *
 * @param cfa a {@link Rule.RegisterPlus} or {@link Rule.Computed}, unless it was never defined
 * @param registers those that the caller had otherwise, in order of number
 */
public record Row(long start, Rule cfa, List<Column> registers) {
  /** The rule of one register, by DWARF's number for it. */
  public record Column(int register, Rule rule) {}
}
