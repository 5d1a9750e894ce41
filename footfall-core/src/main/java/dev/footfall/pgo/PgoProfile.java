package dev.footfall.pgo;

import dev.footfall.internal.analysis.pgo.ProfileBuilder;
import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.pgo.PgoOutput;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.output.Output;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** The counts of one binary, which can be written in any number of formats. Not thread-safe. */
public final class PgoProfile {
  private final ProfileBuilder profiles;
  private final boolean vtables;
  private final Supplier<List<String>> checkedWarnings;
  private final FilesInUse inputs;
  private List<String> warnings;

  PgoProfile(
      ProfileBuilder profiles,
      boolean vtables,
      Supplier<List<String>> checkedWarnings,
      FilesInUse inputs) {
    this.inputs = inputs;
    this.profiles = profiles;
    this.vtables = vtables;
    this.checkedWarnings = checkedWarnings;
    warnings = checkedWarnings.get();
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws dev.footfall.FootfallException if it would be empty, cannot be written, or is an input,
   *     a recording or a program
   */
  public void write(PgoFormat format, Path file) {
    new Output(file, FileKind.REPORT, inputs).write(content(format));
  }

  /**
   * Writes to a stream, and leaves it open.
   *
   * @throws dev.footfall.FootfallException if the profile would be empty
   */
  public void write(PgoFormat format, OutputStream out) throws IOException {
    content(format).writeTo(out);
  }

  /** Lines for a person: how many samples were used, why not the rest, and if they are enough. */
  public List<String> verdict() {
    return List.copyOf(profiles.verdict());
  }

  /** What was lost, guessed or left out so far, one line each. Writing may add to them. */
  public List<String> warnings() {
    return warnings;
  }

  private OutputFile.Content content(PgoFormat format) {
    try {
      return PgoOutput.valueOf(format.name()).prepare(profiles, vtables);
    } finally {
      // Debug information is read only now, and may prove damaged.
      warnings = checkedWarnings.get();
    }
  }
}
