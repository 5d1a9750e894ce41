package dev.footfall.internal.isa.x86;

/** Why interpretation went no further. */
public enum BurstEnd {
  FULL_LENGTH("at full length"),
  SYSTEM_CALL("at a system call"),
  UNKNOWN_BRANCH("at a branch on an unknown value"),
  UNKNOWN_ADDRESS("at an unknown address"),
  FAULT("at a fault or unreadable memory"),
  UNSUPPORTED("at an unsupported instruction"),
  TOO_MUCH_MEMORY("at the limit on copied memory");

  private final String phrase;

  BurstEnd(String phrase) {
    this.phrase = phrase;
  }

  /** What follows the word "ended". */
  public String phrase() {
    return phrase;
  }
}
