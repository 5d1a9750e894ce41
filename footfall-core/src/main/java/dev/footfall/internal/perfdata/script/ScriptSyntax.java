package dev.footfall.internal.perfdata.script;

/** What the reader of addresses here and the reader of names both know of {@code perf script}. */
public final class ScriptSyntax {
  /** What marks a line that tells of a record other than a sample. */
  public static final String RECORD = "PERF_RECORD_";

  private ScriptSyntax() {}

  /**
   * Where the {@code " (file)"} that ends a frame starts, or -1. Both a symbol and a path may hold
   * parentheses.
   */
  public static int fileStart(String frame) {
    int depth = 0;
    for (int i = frame.length() - 1; frame.endsWith(")") && i > 0; i--) {
      depth += frame.charAt(i) == ')' ? 1 : frame.charAt(i) == '(' ? -1 : 0;
      if (depth == 0) {
        return frame.charAt(i - 1) == ' ' ? i - 1 : -1;
      }
    }
    return -1;
  }

  /** The file whose {@link #fileStart} is {@code start}. */
  public static String fileAt(String frame, int start) {
    return frame.substring(start + " (".length(), frame.length() - 1);
  }
}
