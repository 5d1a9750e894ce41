package dev.footfall.fuzz;

import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A profile that brings its own names. */
interface ImportedTarget extends EventTarget {
  /** A report takes far longer than the reader, so only one input in this many gets one. */
  int INPUTS_A_COMMAND = 11;

  @Override
  default List<Command> commands(Path input, Workspace workspace) throws IOException {
    return Reports.of(input, workspace.listSeeds().getFirst(), workspace.symbolOptions());
  }

  @Override
  default void fuzz(byte[] data, Workspace workspace) throws IOException {
    Diagnostics ignored = new Diagnostics();
    Input.of(Path.of("input"), Bytes.of("input", data), ignored).namedSamples(ignored);
    if (Arrays.hashCode(data) % INPUTS_A_COMMAND == 0) {
      EventTarget.super.fuzz(data, workspace);
    }
  }
}
