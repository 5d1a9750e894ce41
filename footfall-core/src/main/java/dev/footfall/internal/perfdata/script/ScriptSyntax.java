package dev.footfall.internal.perfdata.script;

/** Marks in a text, as the bytes that {@link TextWindow#skip} takes. */
final class ScriptSyntax {
  /** What marks a line that tells of a record other than a sample. */
  static final String RECORD = "PERF_RECORD_";

  /** It may start any line, as files that were joined have one each. */
  static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  private ScriptSyntax() {}
}
