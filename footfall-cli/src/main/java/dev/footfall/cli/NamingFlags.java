package dev.footfall.cli;

/** As {@link SourceFlags}, for a command that shows the names of generated code. */
final class NamingFlags extends SourceFlags {
  private final Flag<Boolean> jitTiers =
      option("--jit-tiers").help("Keep the compilations of a JIT's function apart.").asSwitch();

  @Override
  boolean separatesTiers() {
    return jitTiers.get();
  }
}
