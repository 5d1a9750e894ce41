package dev.footfall.internal.analysis.jit;

import java.nio.file.Path;
import java.util.List;

/**
 * What the user said about generated code.
 *
 * @param files dumps and perf maps, which replace those that would be found for their processes
 * @param separateTiers whether the compilations of one function keep names of their own
 */
public record JitOptions(List<Path> files, boolean separateTiers) {
  public static final JitOptions DEFAULT = new JitOptions(List.of(), false);

  public JitOptions {
    files = List.copyOf(files);
  }
}
