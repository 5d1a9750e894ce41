package dev.footfall.internal.runtime.cpython;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.capture.process.Executable;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.runtime.RuntimeHook;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Has CPython name its functions, by way of a {@code sitecustomize.py} that hides itself. */
final class PythonOptions {
  private static final String SEARCH_PATH = "PYTHONPATH";

  /** Asks for a JIT dump from the start, since in 3.13.0 a running script cannot ask for one. */
  private static final String JIT_SUPPORT = "PYTHON_PERF_JIT_SUPPORT";

  /** A linked name that shows 3.12 or later, with a static or a shared libpython. */
  private static final Pattern HAS_TRAMPOLINES =
      Pattern.compile("PyUnstable_PerfMapState_Init|libpython3\\.(1[2-9]|[2-9]\\d)");

  private static final Pattern USERS_OWN = Pattern.compile("-[a-zA-Z]*X ?perf");

  /** -E, -I or -S, perhaps after other options without a value. */
  private static final Pattern IGNORES_HOOK = Pattern.compile("(^| )-[bBdiOPqRsuvx]*[EIS]");

  /** The script leaves the file {@code gave-way} when it turns the trampolines off. */
  private static final RuntimeHook.Script HOOK =
      new RuntimeHook.Script(
          PythonOptions.class,
          "sitecustomize.py",
          JitFormat.PERF_JITDUMP,
          Map.of(
              "gave-way",
              "Python functions have no names from where the program raised its recursion limit,"
                  + " since naming them makes deep recursion fail; if it stays under 700 calls, give"
                  + " python `-X perf_jit`, or on 3.12 `-X perf`"));

  private PythonOptions() {}

  static @Nullable RuntimeHook addTo(Invocation invocation, Diagnostics diagnostics) {
    Executable python = invocation.interpreter(CPythonRuntime::isPython);
    String options = interpreterOptions(invocation.runtimeOptions(CPythonRuntime::isPython));
    boolean isUsersOwn =
        USERS_OWN.matcher(options).find()
            || invocation.variable("PYTHONPERFSUPPORT") != null
            || invocation.variable(JIT_SUPPORT) != null;
    if (isUsersOwn || !(python.isShim() || HAS_TRAMPOLINES.matcher(python.linkedNames()).find())) {
      return null;
    }
    if (IGNORES_HOOK.matcher(options).find()) {
      diagnostics.note(
          "Python functions have no names under -E, -I or -S; give python `-X perf_jit`, or on"
              + " 3.12 `-X perf`");
      return null;
    }
    RuntimeHook hook = RuntimeHook.install(HOOK);
    String ours = hook.directory().getPath();
    String theirs = invocation.variable(SEARCH_PATH);
    // An empty entry would add the working directory, so an empty variable is spelled as ours
    // twice.
    invocation.setVariable(
        SEARCH_PATH, theirs == null ? ours : ours + ":" + (theirs.isEmpty() ? ours : theirs));
    invocation.setVariable(JIT_SUPPORT, "1");
    return hook;
  }

  /** The options that come before the script, the module or the text of the program. */
  private static String interpreterOptions(String words) {
    StringBuilder options = new StringBuilder();
    boolean isValue = false;
    for (String word : words.strip().split(" +", -1)) {
      if (!isValue && !word.startsWith("-")) {
        break;
      }
      options.append(' ').append(word);
      if (word.matches("-[a-zA-VYZ]*?[cm].*")) {
        break;
      }
      isValue = word.matches("-[a-zA-Z]*[WX]");
    }
    return options.toString();
  }
}
