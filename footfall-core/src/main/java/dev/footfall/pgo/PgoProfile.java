package dev.footfall.pgo;

import dev.footfall.internal.analysis.pgo.BuildAdvice;
import dev.footfall.internal.analysis.pgo.ProfileBuilder;
import dev.footfall.internal.analysis.pgo.counting.CountReader;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.pgo.BoltWriter;
import dev.footfall.internal.export.pgo.CountsWriter;
import dev.footfall.internal.export.pgo.GccWriter;
import dev.footfall.internal.export.pgo.LlvmBinaryWriter;
import dev.footfall.internal.export.pgo.LlvmTextWriter;
import dev.footfall.internal.export.pgo.VirtualCallsWriter;
import dev.footfall.internal.export.stacks.PprofWriter;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.SourceProfile;
import dev.footfall.internal.model.branches.UnsymbolizedContexts;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** The counts of one binary, which can be written in any number of formats. Not thread-safe. */
public final class PgoProfile {
  private final ProfileBuilder profiles;
  private final CountReader inputs;
  private final PgoOptions options;
  private final long codeBase;
  private final CallContext context;

  PgoProfile(
      ProfileBuilder profiles,
      CountReader inputs,
      PgoOptions options,
      long codeBase,
      CallContext context) {
    this.profiles = profiles;
    this.inputs = inputs;
    this.options = options;
    this.codeBase = codeBase;
    this.context = context;
  }

  /** The format for the compiler that built most of the code that ran. */
  public PgoFormat format() {
    return switch (context.read(() -> profiles.toolchain().main()).kind()) {
      case CLANG, RUSTC -> PgoFormat.LLVM;
      case GCC -> PgoFormat.GCC;
      case GO -> PgoFormat.GO;
    };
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
    return List.copyOf(context.read(profiles::verdict));
  }

  /** What was lost, guessed or left out so far, one line each. Writing may add to them. */
  public List<String> warnings() {
    return context.warnings();
  }

  /** Lines for a person: how the file of this name, in this format, is put to use. */
  public List<String> advice(PgoFormat format, String file) {
    return context.read(() -> adviceFor(format, file));
  }

  private List<String> adviceFor(PgoFormat format, String file) {
    BuildAdvice advice = profiles.advice();
    return switch (format) {
      case LLVM, LLVM_TEXT -> adviceForLlvm(advice, file);
      case GCC -> List.of("next: " + advice.forGcc(file));
      case GO -> List.of("next: " + advice.forGo(file));
      case BOLT -> advice.forBolt(file);
      case COUNTS, VIRTUAL_CALLS -> List.of();
    };
  }

  private List<String> adviceForLlvm(BuildAdvice advice, String file) {
    SourceProfile profile = profiles.forLlvm();
    String next = "next: " + advice.forLlvm(file, profile, profiles.isEstimated());
    return profile.hasVtables() && writesVtables() && !profiles.toolchain().main().readsVtables()
        ? List.of(next, "the vtable counts need clang 22; --no-vtables leaves them out")
        : List.of(next);
  }

  private boolean writesVtables() {
    Boolean chosen = options.vtables();
    return chosen != null
        ? chosen
        : inputs.hasChosenLoads() || !profiles.toolchain().main().refusesVtables();
  }

  /** Debug information is read only now, and may prove damaged. */
  private OutputFile.Content content(PgoFormat format) {
    return context.read(() -> prepare(format));
  }

  /** Does all that can fail, and returns what is left: the writing. */
  private OutputFile.Content prepare(PgoFormat format) {
    return switch (format) {
      case LLVM ->
          writing(profiles.forLlvm(), (p, out) -> LlvmBinaryWriter.write(p, writesVtables(), out));
      case LLVM_TEXT ->
          writing(profiles.forLlvm(), (p, out) -> LlvmTextWriter.write(p, writesVtables(), out));
      case GCC -> writing(profiles.forGcc(), GccWriter::write);
      case GO -> {
        List<StackProfile> calls = List.of(profiles.forGo(inputs::stacks));
        yield writing(
            new StackReport("", calls, List.of(), List.of(), List.of()), PprofWriter::write);
      }
      case BOLT -> writing(profiles.forBolt(), BoltWriter::write);
      case COUNTS -> counts();
      case VIRTUAL_CALLS -> writing(profiles.virtualCalls(), VirtualCallsWriter::write);
    };
  }

  private OutputFile.Content counts() {
    long base = options.writesOffsets() ? codeBase : 0;
    UnsymbolizedContexts contexts = profiles.contextsToWrite();
    if (contexts != null) {
      return out -> CountsWriter.write(contexts, base, out);
    }
    BranchCounts counts = profiles.countsToWrite();
    return writing(options.writesOffsets() ? counts.shifted(-base) : counts, CountsWriter::write);
  }

  @FunctionalInterface
  private interface Writer<T> {
    void write(T model, OutputStream out) throws IOException;
  }

  private static <T> OutputFile.Content writing(T model, Writer<T> writer) {
    return out -> writer.write(model, out);
  }
}
