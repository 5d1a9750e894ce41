package dev.footfall.jit;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.jitdump.CodeHistory;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.runtime.known.Runtimes;
import java.nio.file.Path;

/** Reads a perf jitdump, an OProfile dump or a perf map. Not thread-safe. */
public final class JitDumpReader {
  private int pid = DumpNames.NO_PID;
  private boolean lines = true;
  private boolean strict;

  /** A reader that skips what is damaged, with a warning. */
  public JitDumpReader() {}

  /**
   * Says which process a converted jitdump names. The default, 0, takes that from the input, or
   * else from the name of the file that is written.
   */
  public JitDumpReader pid(long pid) {
    this.pid = Arguments.recordedId(pid);
    return this;
  }

  /** Whether a listing has the line tables. The default is true. */
  public JitDumpReader lines(boolean enabled) {
    lines = enabled;
    return this;
  }

  /** Whether a damaged input is a failure instead of a warning. The default is false. */
  public JitDumpReader strict(boolean enabled) {
    strict = enabled;
    return this;
  }

  /**
   * Reads a dump or map.
   *
   * @throws FootfallException if it is missing or of another kind
   */
  public JitCode read(Path input) {
    requireNonNull(input);
    CallContext context = new CallContext(strict);
    Diagnostics diagnostics = context.diagnostics();
    CodeHistory history =
        context.read(() ->
            Runtimes.historyOf(
                JitDump.read(Input.open(input, diagnostics).content(), diagnostics), diagnostics));
    return new JitCode(new JitCode.Source(input, history, pid, lines), null, context);
  }
}
