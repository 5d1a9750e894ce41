package dev.footfall.pgo;

import dev.footfall.internal.analysis.pgo.ProfileBuilder;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.pgo.BoltWriter;
import dev.footfall.internal.export.pgo.CountsWriter;
import dev.footfall.internal.export.pgo.GccWriter;
import dev.footfall.internal.export.pgo.LlvmBinaryWriter;
import dev.footfall.internal.export.pgo.LlvmTextWriter;
import dev.footfall.internal.export.pgo.VirtualCallsWriter;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** The counts of one binary, which can be written in any number of formats. Not thread-safe. */
public final class PgoProfile {
  private final ProfileBuilder profiles;
  private final PgoOptions options;
  private final long codeBase;
  private final CallContext context;

  PgoProfile(ProfileBuilder profiles, PgoOptions options, long codeBase, CallContext context) {
    this.profiles = profiles;
    this.options = options;
    this.codeBase = codeBase;
    this.context = context;
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws dev.footfall.FootfallException if it would be empty, cannot be written, or is an input,
   *     a recording or a program
   */
  public void write(PgoFormat format, Path file) {
    context.write(file, FileKind.REPORT, content(format));
  }

  /**
   * Writes to a stream, and leaves it open.
   *
   * @throws dev.footfall.FootfallException if the profile would be empty
   */
  public void write(PgoFormat format, OutputStream out) throws IOException {
    context.write(out, content(format));
  }

  /** Lines for a person: how many samples were used, why not the rest, and if they are enough. */
  public List<String> verdict() {
    return List.copyOf(profiles.verdict());
  }

  /** What was lost, guessed or left out so far, one line each. Writing may add to them. */
  public List<String> warnings() {
    return context.warnings();
  }

  /** Lines for a person: how the file of this name, in this format, is put to use. */
  public List<String> advice(PgoFormat format, String file) {
    String binary = options.binary().toString();
    return switch (format) {
      case LLVM, LLVM_TEXT -> adviceForClang(file);
      case GCC -> List.of("next: gcc -O2 -g -fauto-profile=" + file);
      case BOLT ->
          List.of(
              String.join(" ", "next: llvm-bolt", binary, "-o", binary + ".bolt", "-data", file)
                  + " -reorder-blocks=ext-tsp -split-functions");
      case COUNTS, VIRTUAL_CALLS -> List.of();
    };
  }

  private List<String> adviceForClang(String file) {
    String next =
        "next: clang -O2 -gline-tables-only -fdebug-info-for-profiling -fprofile-sample-use="
            + file
            + (profiles.isEstimated() ? " -fsample-profile-use-profi" : "")
            + (profiles.forLlvm().flowSensitive() ? " -mllvm -enable-fs-discriminator" : "");
    return options.vtables() && profiles.forLlvm().hasVtables()
        ? List.of(next, "the vtable counts need clang 22; --no-vtables leaves them out")
        : List.of(next);
  }

  /** Debug information is read only now, and may prove damaged. */
  private OutputFile.Content content(PgoFormat format) {
    return context.read(() -> prepare(format));
  }

  /** Does all that can fail, and returns what is left: the writing. */
  private OutputFile.Content prepare(PgoFormat format) {
    boolean vtables = options.vtables();
    return switch (format) {
      case LLVM -> writing(profiles.forLlvm(), (p, out) -> LlvmBinaryWriter.write(p, vtables, out));
      case LLVM_TEXT ->
          writing(profiles.forLlvm(), (p, out) -> LlvmTextWriter.write(p, vtables, out));
      case GCC -> writing(profiles.forGcc(), GccWriter::write);
      case BOLT -> writing(profiles.forBolt(), BoltWriter::write);
      case COUNTS -> writing(counts(), CountsWriter::write);
      case VIRTUAL_CALLS -> writing(profiles.virtualCalls(), VirtualCallsWriter::write);
    };
  }

  private BranchCounts counts() {
    BranchCounts counts = profiles.countsToWrite();
    return options.writesOffsets() ? counts.shifted(-codeBase) : counts;
  }

  @FunctionalInterface
  private interface Writer<T> {
    void write(T model, OutputStream out) throws IOException;
  }

  private static <T> OutputFile.Content writing(T model, Writer<T> writer) {
    return out -> writer.write(model, out);
  }
}
