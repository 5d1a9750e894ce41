package dev.footfall.internal.runtime;

import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.jitdump.DumpDialect;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.FunctionTable;
import dev.footfall.internal.unwind.Cut;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is particular to one language's runtime. Every method has a default, so a runtime implements
 * only what it has. One instance serves all threads and jobs and has no state: that is in the
 * facets that it returns. It is made at every start-up, so it loads nothing until it is asked.
 */
public interface LanguageRuntime {
  // Recognizing a process

  /**
   * Whether a command seems to start this runtime. A name is evidence enough here, but not for
   * {@link #tune}.
   */
  default boolean isStartedBy(Invocation command) {
    return false;
  }

  /** Whether a running process has this runtime. */
  default boolean runsIn(ProcessMaps process) {
    return false;
  }

  // Recording it

  /** Adds the options that improve the profile of a command that it {@link #isStartedBy}. */
  default void tune(Invocation command) {}

  /**
   * Makes the watcher for one recording. Every recording has one, since any process may start the
   * runtime later.
   *
   * @param mayChangeProcess whether the user allows it to write to the memory of a running process
   */
  default @Nullable Watcher newWatcher(boolean mayChangeProcess) {
    return null;
  }

  /** Null unless the recorder can sample its allocations. */
  default @Nullable AllocationSource allocationSource() {
    return null;
  }

  /** Runs the code that must be quick in a recording, to train the start-up cache. */
  default void rehearse() {}

  // Reading its code and its frames

  /** Its part in a recording: code for the image, and a way through its frames. Null if none. */
  default @Nullable RecordedRuntime read(PerfData recording, Diagnostics diagnostics) {
    return null;
  }

  /** The causes with which its steppers get stuck. */
  default List<Cut> cuts() {
    return List.of();
  }

  /**
   * Opens the generated code of a running process. Null if there is none of this runtime's. Fails
   * with the reason if there is, and it cannot be read.
   */
  default @Nullable LiveCodeCache openCodeCache(ProcessMaps process) {
    return null;
  }

  // Naming its code

  /** Its own table of a binary's functions. Null if the file has none. */
  default @Nullable FunctionTable functionTableIn(ElfFile file, Diagnostics diagnostics) {
    return null;
  }

  /** Null if it writes no JIT dumps, or writes them as the format says. */
  default @Nullable DumpDialect dumpDialect() {
    return null;
  }

  /** A function's name without what differs from one run or edit to the next, for comparing. */
  default String stableName(String function) {
    return function;
  }

  /** What one of its functions means in a wait. Any that is not its own is the program's. */
  default FrameRole roleOf(String function, CodeFile file) {
    return FrameRole.PROGRAM;
  }

  /** Its language in lower case, as {@code --language} spells it. Null if it claims no frames. */
  default @Nullable String language() {
    return null;
  }

  /** Whether a frame is a function in its {@link #language}. It may come from another profiler. */
  default boolean isInLanguage(Frame frame, CodeFile file) {
    return false;
  }

  /**
   * Whether a frame only serves the code in its language, as an interpreter's loop or a stub does.
   * By default it is left out, and its time goes to the nearest caller that is shown. That happens
   * only in a stack that has another frame {@link #isInLanguage}, so the threads of a collector or
   * a compiler stay whole. Code with no name has a null {@link Frame#symbol}.
   */
  default boolean isPlumbing(Frame frame, CodeFile file) {
    return false;
  }

  /** The functions and threads in which it compiles and collects. Null if it names none. */
  default @Nullable CostKinds costKinds() {
    return null;
  }

  /** The program and the option with which a user gets a JIT dump of it, or null. */
  default @Nullable String dumpCommand() {
    return null;
  }

  /** What messages call one of its processes, if recording that is enough to name its code. */
  default @Nullable String namedByRecorder() {
    return null;
  }

  // Probing it

  /** How its code in a binary is called. Null if the binary has none, or it is called as C is. */
  default @Nullable CallingConvention conventionIn(Binary binary, Isa isa) {
    return null;
  }

  /** Null unless its binaries have a place at which a probe sees allocations. */
  default @Nullable AllocationProbe allocationProbe() {
    return null;
  }
}
