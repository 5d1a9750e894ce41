package dev.footfall.pgo;

import java.nio.file.Path;

/** A file that a {@link PgoProfile} can be written as. More may be added. */
public enum PgoFormat {
  /** LLVM's extensible binary format, for {@code clang -fprofile-sample-use}. */
  LLVM,
  /** The same profile as text. */
  LLVM_TEXT,
  /**
   * GCC's AutoFDO file, for {@code gcc -fauto-profile}, in the version that the binary's GCC reads.
   */
  GCC,
  /** BOLT's profile, for {@code llvm-bolt -data}. */
  BOLT,
  /** llvm-profgen's unsymbolized counts, with link-time addresses. */
  COUNTS,
  /** A report for people: the hot virtual calls, and the types that arrive at each. */
  VIRTUAL_CALLS,
  /** A pprof profile of calls, for {@code go build -pgo}. */
  GO;

  /**
   * The format that a file's extension asks for, or else {@link #LLVM}. {@code .afdo} says nothing:
   * both compilers' users write it.
   */
  public static PgoFormat forFile(Path file) {
    String name = file.toString();
    if (name.endsWith(".pgo")) {
      return GO;
    }
    return name.endsWith(".fdata") ? BOLT : name.endsWith(".gcov") ? GCC : LLVM;
  }

  /** Whether it is unfit for a terminal. */
  public boolean isBinary() {
    return this == LLVM || this == GCC || this == GO;
  }

  boolean needsDebugInformation() {
    return this != BOLT && this != COUNTS;
  }
}
