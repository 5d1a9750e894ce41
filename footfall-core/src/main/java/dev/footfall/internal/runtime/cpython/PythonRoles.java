package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.FrameRoles;
import java.util.regex.Pattern;

/** How CPython waits, and which of its functions only serve Python code. */
final class PythonRoles {
  private static final FrameRoles ROLES =
      new FrameRoles()
          .with(FrameRole.LIBRARY, "py::.*/(threading|queue|socket|selectors|ssl)\\.py")
          .with(
              FrameRole.TAKES_LOCK, "take_gil", "_PyEval_AcquireLock", "lock_PyThread_acquire_lock")
          .with(
              FrameRole.GLUE,
              "_?Py(Eval_Eval|Eval_Vector|Object_|CFunction_)",
              "(method|cfunction)_")
          .with(FrameRole.AWAITS_CONDITION, "py::(Condition\\.wait|Thread\\.join)")
          .with(FrameRole.AWAITS_WORK, "_queue_SimpleQueue_get", "sock_accept");

  /** The ways into work that no line of Python asks for, or that has a cure of its own. */
  private static final Pattern WORK =
      Pattern.compile(
          "(Py_BytesMain|Py_FinalizeEx|take_gil|collect|gc_collect_main|_PyGC_Collect|_Py_RunGC"
              + "|_PyPegen_run_parser|_?PyAST_Compile(Object)?)([.].*)?");

  /** In a program of another name, which has the interpreter linked in. */
  private static final Pattern API = Pattern.compile("_?Py(?!Init_)[A-Za-z]*_");

  private PythonRoles() {}

  static FrameRole of(String function, CodeFile file) {
    boolean isInterpreter = isInterpreter(file) || file.shortName().contains(".cpython-");
    return isInterpreter || function.startsWith(FrameNames.PREFIX)
        ? ROLES.of(function, isInterpreter ? FrameRole.LIBRARY : FrameRole.PROGRAM)
        : FrameRole.PROGRAM;
  }

  /** All of the interpreter's binary is, unnamed code too, so a stripped one reads the same. */
  static boolean isPlumbing(String function, CodeFile file) {
    boolean runsTasks = file.shortName().startsWith("_asyncio.");
    return (isInterpreter(file) || runsTasks || API.matcher(function).lookingAt())
        && !WORK.matcher(function).matches();
  }

  private static boolean isInterpreter(CodeFile file) {
    return CPythonRuntime.isPython(file.shortName()) || file.shortName().startsWith("libpython");
  }
}
