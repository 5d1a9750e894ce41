package dev.footfall.internal.probe.fetch;

/** What to fetch at one site, and as what. */
public record Value(Fetch fetch, ValueType type) {
  /**
   * A number as {@code wanted}. For a string or an array, the number is the address of its start.
   */
  static Value convert(Fetch number, ValueType wanted) {
    if (wanted.isReadInPlace()) {
      return new Value(number.load(), wanted);
    }
    if (number.isInFile()) {
      throw new Unavailable("is the address of a variable, which the kernel cannot fetch");
    }
    return new Value(number, wanted);
  }
}
