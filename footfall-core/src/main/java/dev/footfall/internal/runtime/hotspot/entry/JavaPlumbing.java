package dev.footfall.internal.runtime.hotspot.entry;

import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import java.util.regex.Pattern;

/**
 * Tells Java methods, and what only leads from one to the next. Loading classes, allocating,
 * locking and intrinsics such as an array's copy are work, and are no plumbing.
 */
final class JavaPlumbing {
  /** {@code pkg.Class.method}, also as other profilers spell it. The JVM's stubs have no dot. */
  private static final Pattern METHOD =
      Pattern.compile("(?:[^\\s:(\\[]+\\.|L[^\\s:]+[;:]::)[^\\s.:(]+(?:\\(.*)?");

  /** The frames that the JVM leaves out of an exception's stack trace too, and its dispatch. */
  private static final Pattern GENERATED =
      Pattern.compile(
          String.join(
              "|",
              "java[./]lang[./]invoke[./](LambdaForm\\$([BD]?MH|VH|NFI)\\b|\\w+\\$Holder\\.)",
              "java[./]lang[./]invoke[./]MethodHandle\\.(invokeBasic|linkTo)",
              "java[./]lang[./]Thread\\.runWith$",
              "\\S*\\$\\$Lambda\\b",
              "Interpreter$",
              "call_stub$",
              "I2C/C2I",
              "[iv]table (stub|chunks)",
              "MethodHandles adapters"));

  /** The JVM's way from a thread's start, or from native code, into Java. */
  private static final Pattern CALLS_JAVA =
      Pattern.compile(
          String.join(
              "|",
              "JavaCalls::",
              "JavaCallWrapper::",
              "os::os_exception_wrapper",
              "jni_invoke_(non)?static",
              "jni_Call\\w+Method",
              "(thread_native_entry|java_start|thread_entry)\\b",
              "Thread::call_run",
              "JavaThread::(run|thread_main_inner)\\b"));

  private JavaPlumbing() {}

  static boolean isMethod(Frame frame) {
    return METHOD.matcher(frame.function()).matches();
  }

  static boolean isPlumbing(Frame frame, CodeFile file) {
    Pattern names = file.kind() == CodeKind.JIT ? GENERATED : CALLS_JAVA;
    return names.matcher(frame.function()).lookingAt();
  }
}
