package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.FrameRoles;

/** How CPython waits. */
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

  private PythonRoles() {}

  static FrameRole of(String function, CodeFile file) {
    String name = file.shortName();
    boolean isInterpreter =
        CPythonRuntime.isPython(name) || name.startsWith("libpython") || name.contains(".cpython-");
    return isInterpreter || function.startsWith("py::")
        ? ROLES.of(function, isInterpreter ? FrameRole.LIBRARY : FrameRole.PROGRAM)
        : FrameRole.PROGRAM;
  }
}
