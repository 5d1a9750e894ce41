package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import java.util.regex.Pattern;

/**
 * Tells JavaScript's functions, and the parts of V8 that only carry them out. The collector, the
 * compilers and the library functions that are written in C++ are work of their own: each keeps its
 * entry, which is charged with all that V8 does below it.
 */
final class V8Plumbing {
  private static final Pattern GENERATED_NAME =
      Pattern.compile(
          "(JS|LazyCompile|Function|InterpretedFunction|Script|Eval|RegExp):(?!:)|RegExp\\.[<>] ");

  private static final Pattern SCRIPT = Pattern.compile("\\.[cm]?[jt]sx?$|^node:");

  /** A template's name may begin with its result. */
  private static final Pattern OF_V8 =
      Pattern.compile(
          "([\\w:*& ]+ )?(v8|heap::base|unibrow)::|Builtins_|(Builtin|BytecodeHandler|Stub):");

  /** Libraries that V8 uses, and other programs too. */
  private static final Pattern HELPER =
      Pattern.compile("([\\w:*& ]+ )?(std|absl|hwy)::|PushAllRegistersAndIterateStack");

  private static final Pattern WORK =
      Pattern.compile(
          "v8::internal::("
              + "Heap::CollectGarbage\\(|IncrementalMarking::Step\\(|Deoptimizer::ComputeOutputFrames\\("
              + "|Compiler::(Compile(Baseline|Optimized|OptimizedOSR)?|GetFunctionFromEval)\\("
              + "|Builtin_(?!HandleApi|Impl_)\\w+\\()"
              + "|v8::ScriptCompiler::Compile(Function|Module|UnboundScript)?\\(");

  private V8Plumbing() {}

  static boolean isJavaScript(Frame frame, CodeFile file) {
    String source = frame.sourceFile();
    if (file.path().equals(V8Runtime.FRAMES.path())) {
      return !frame.function().equals(V8Names.STUB);
    }
    return GENERATED_NAME.matcher(frame.function()).lookingAt()
        || (file.kind() == CodeKind.JIT && source != null && SCRIPT.matcher(source).find());
  }

  static boolean isPlumbing(Frame frame, CodeFile file) {
    String name = frame.function();
    if (OF_V8.matcher(name).lookingAt()) {
      // The names of lambdas begin with that of their function.
      return !WORK.matcher(name.concat("(")).lookingAt() || name.contains("lambda");
    }
    // What has no name in a stripped node is nearly always V8's.
    return name.equals(V8Names.STUB)
        || (V8Runtime.isEngine(file.shortName())
            && (frame.symbol() == null || HELPER.matcher(name).lookingAt()));
  }
}
