package dev.footfall.internal.flow.trace;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.pt.TraceBytes;

/**
 * A stretch of the flow that could not be decoded.
 *
 * @param offset where in {@code data} that came to light
 */
public record FlowGap(Kind kind, TraceBytes data, long offset, String cause) {
  /** Why the flow is unknown, and what helps. */
  public enum Kind {
    OVERFLOW("overflow", "record less: fewer timing packets, or an address filter"),
    LOST_DATA("lost data", "record with a larger AUX buffer (-m ,SIZE)"),
    BAD_PACKET("bad packet", "if the trace is not damaged, --cpu may work around an erratum"),
    MISSING_CODE("missing code", "name the code with --elf, --raw, --jit, --symfs or --symbol-dir"),
    MISMATCH("mismatch", "check that the code is the very code that ran, and --cpu"),
    PATCHED_CODE(
        "patched code", "record with perf record --kcore, which copies the running kernel"),
    REPLACED_CODE(
        "replaced code", "record with timestamps more often, as -e intel_pt/tsc,mtc,cyc/ does");

    private final String label;
    private final String cure;

    Kind(String label, String cure) {
      this.label = label;
      this.cure = cure;
    }

    public String label() {
      return label;
    }

    String cure() {
      return cure;
    }
  }

  /** For a listing, which shows the stream's own offsets. */
  public String text() {
    String what = kind == Kind.OVERFLOW ? kind.label : "error (" + kind.label + ")";
    return what + " at offset " + Text.hex(offset) + ": " + cause;
  }

  /** The file, the offset in it and the cause, in one line. */
  public String message() {
    return data.describe(offset, cause);
  }
}
