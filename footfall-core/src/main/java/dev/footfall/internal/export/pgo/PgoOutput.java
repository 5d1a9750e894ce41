package dev.footfall.internal.export.pgo;

import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.model.branches.CompilerProfiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that can be made from one binary's counts. */
public enum PgoOutput {
  LLVM,
  LLVM_TEXT,
  GCC,
  BOLT,
  COUNTS,
  VIRTUAL_CALLS;

  /** By footfall's name for it or llvm-profgen's; null if there is none. */
  public static @Nullable PgoOutput named(String name) {
    return switch (name) {
      case "llvm", "extbinary", "binary" -> LLVM;
      case "llvm-text", "text" -> LLVM_TEXT;
      case "gcc" -> GCC;
      case "bolt" -> BOLT;
      case "counts" -> COUNTS;
      case "virtual-calls" -> VIRTUAL_CALLS;
      default -> null;
    };
  }

  /** By the extension. {@code .afdo} says nothing: both compilers' users write it. */
  public static PgoOutput forFile(Path file) {
    String name = file.toString();
    return name.endsWith(".fdata") ? BOLT : name.endsWith(".gcov") ? GCC : LLVM;
  }

  public boolean needsDebugInformation() {
    return this != BOLT && this != COUNTS;
  }

  public boolean isBinary() {
    return this == LLVM || this == GCC;
  }

  /** Does all that can fail, and returns what is left: the writing. */
  public OutputFile.Content prepare(CompilerProfiles profiles, boolean withVtables) {
    return switch (this) {
      case LLVM ->
          content(profiles.forLlvm(), (p, out) -> LlvmBinaryWriter.write(p, withVtables, out));
      case LLVM_TEXT ->
          content(profiles.forLlvm(), (p, out) -> LlvmTextWriter.write(p, withVtables, out));
      case GCC -> content(profiles.forGcc(), GccWriter::write);
      case BOLT -> content(profiles.forBolt(), BoltWriter::write);
      case COUNTS -> content(profiles.countsToWrite(), CountsWriter::write);
      case VIRTUAL_CALLS -> content(profiles.virtualCalls(), VirtualCallsWriter::write);
    };
  }

  /** For a person: how the file is put to use. */
  public List<String> advice(
      CompilerProfiles profiles, boolean withVtables, String file, String binary) {
    return switch (this) {
      case LLVM, LLVM_TEXT -> adviceForClang(profiles, withVtables, file);
      case GCC -> List.of("next: gcc -O2 -g -fauto-profile=" + file);
      case BOLT ->
          List.of(
              String.join(" ", "next: llvm-bolt", binary, "-o", binary + ".bolt", "-data", file)
                  + " -reorder-blocks=ext-tsp -split-functions");
      case COUNTS, VIRTUAL_CALLS -> List.of();
    };
  }

  private static List<String> adviceForClang(
      CompilerProfiles profiles, boolean withVtables, String file) {
    String next =
        "next: clang -O2 -gline-tables-only -fdebug-info-for-profiling -fprofile-sample-use="
            + file
            + (profiles.isEstimated() ? " -fsample-profile-use-profi" : "")
            + (profiles.forLlvm().flowSensitive() ? " -mllvm -enable-fs-discriminator" : "");
    return withVtables && profiles.forLlvm().hasVtables()
        ? List.of(next, "the vtable counts need clang 22; --no-vtables leaves them out")
        : List.of(next);
  }

  @FunctionalInterface
  private interface Writer<T> {
    void write(T model, OutputStream out) throws IOException;
  }

  private static <T> OutputFile.Content content(T model, Writer<T> writer) {
    return out -> writer.write(model, out);
  }
}
