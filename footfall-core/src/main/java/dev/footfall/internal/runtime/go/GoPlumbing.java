package dev.footfall.internal.runtime.go;

import dev.footfall.internal.model.stacks.Frame;
import java.util.regex.Pattern;

/**
 * Tells Go's functions, and what only leads from one to the next. The allocator, the collector, the
 * scheduler, maps and channels are work that a program can avoid, and are no plumbing.
 */
final class GoPlumbing {
  /** For a profile that has no source files. */
  private static final Pattern NAME =
      Pattern.compile("(runtime|main)\\.(?!cold|part\\.|isra|constprop)\\w|[\\w./-]+\\.\\(\\*");

  private static final Pattern ASSEMBLY = Pattern.compile("(_amd64|_arm64|/asm)\\.s$");

  private static final Pattern GLUE =
      Pattern.compile(
          String.join(
              "|",
              "runtime\\.(systemstack(_switch)?|mcall|morestack(_noctxt)?|call\\d+|reflectcall)",
              "runtime\\.(cgocall|asmcgocall(_landingpad)?|cgocallback(g1?)?)",
              "runtime\\.(sigtramp|cgoSigtramp|sigtrampgo)",
              ".*\\.(gowrap|deferwrap)\\d+",
              "_cgo_\\p{XDigit}+_C2?func_\\w+",
              "_cgoexp_\\p{XDigit}+_\\w+",
              "crosscall(1|2|_amd64)"));

  private GoPlumbing() {}

  static boolean isGo(Frame frame) {
    String source = frame.sourceFile();
    if (source == null) {
      return frame.function().indexOf('.') > 0 && NAME.matcher(frame.function()).lookingAt();
    }
    // C code that stands in a Go file has no package in its name.
    return (source.endsWith(".go") && frame.function().indexOf('.') > 0)
        || source.endsWith(GoFunction.GENERATED)
        || (source.endsWith(".s") && ASSEMBLY.matcher(source).find());
  }

  /** The generated functions that compare and hash a type do work of their own. */
  static boolean isPlumbing(Frame frame) {
    String name = frame.function();
    boolean isWrapper =
        frame.sourceFile() != null
            && frame.sourceFile().endsWith(GoFunction.GENERATED)
            && frame.startLine() <= 1 // an ordinary function may have generated instructions too
            && !name.startsWith("type:")
            && !name.startsWith("type..")
            && !name.contains(".init");
    return isWrapper || GLUE.matcher(name).matches();
  }
}
