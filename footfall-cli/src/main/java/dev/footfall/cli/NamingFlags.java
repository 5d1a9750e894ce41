package dev.footfall.cli;

import picocli.CommandLine.Option;

/** As {@link SourceFlags}, for a command that shows the names of generated code. */
final class NamingFlags extends SourceFlags {
  @Option(names = "--jit-tiers", description = "Keep the compilations of a JIT's function apart.")
  private boolean jitTiers;

  @Override
  boolean separatesTiers() {
    return jitTiers;
  }
}
