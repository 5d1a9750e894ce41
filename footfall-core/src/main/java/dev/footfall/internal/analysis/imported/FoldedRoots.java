package dev.footfall.internal.analysis.imported;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells whether folded stacks start with a thread's name, as ours and those made from perf's text
 * do, or with a function, as those of async-profiler, DTrace and py-spy do. The format does not
 * say, so each distinct first field votes by how it is spelled and by what follows it.
 */
final class FoldedRoots {
  /** The kernel keeps this many bytes of a thread's name. Only runtimes have longer ones. */
  private static final int COMMAND_LENGTH = 15;

  /** Functions with which programs and threads begin. */
  private static final Pattern ENTRY =
      Pattern.compile(
          "_*(start|start_thread|thread_start|pthread_start|clone3?|GI_+clone3?|dl_start_user"
              + "|libc_start_(call_)?main(_impl)?|main|ret_from_fork\\w*|secondary_startup\\w*)"
              + "(@.*)?|runtime\\.(main|goexit).*|java[./]lang[./]Thread\\.run.*|<module>.*");

  /** What a function's name may hold and a thread's does not. */
  private static final Pattern CODE =
      Pattern.compile("_\\[\\w]$|`|::|\\.\\w+:\\d+|^\\(.*\\)$|/[\\w$]+\\.[\\w$<]|^\\[[^ ]+]$");

  private static final class Root {
    final Set<String> callees = new HashSet<>();
    boolean standsAlone;
    boolean recurs;
  }

  private final Map<String, Root> roots = new HashMap<>();
  private boolean hasCallChains;

  void add(String stack) {
    int end = stack.indexOf(';');
    String name = end < 0 ? stack : stack.substring(0, end);
    Root root = roots.computeIfAbsent(name, _ -> new Root());
    if (end < 0) {
      root.standsAlone = true;
    } else {
      int next = stack.indexOf(';', end + 1);
      root.callees.add(stack.substring(end + 1, next < 0 ? stack.length() : next));
      hasCallChains |= next >= 0 && !stack.endsWith("_[i]");
      root.recurs |= stack.startsWith(name + ";", end + 1) || stack.endsWith(";" + name);
    }
  }

  boolean areThreads() {
    int threads = 0;
    int functions = 0;
    for (Map.Entry<String, Root> entry : roots.entrySet()) {
      String name = entry.getKey();
      Root root = entry.getValue();
      if (root.callees.isEmpty()) {
        continue;
      }
      // A JVM's first thread is called main, and the function main calls no generated code itself.
      boolean runsJitCode = root.callees.stream().anyMatch(FoldedReader::isGenerated);
      if (CODE.matcher(name).find() || (ENTRY.matcher(name).matches() && !runsJitCode)) {
        functions++;
      } else if (runsJitCode || root.callees.stream().anyMatch(FoldedRoots::startsThread)) {
        threads++;
      } else if (root.standsAlone || root.recurs || isTooLongForThread(name)) {
        functions++;
      }
    }
    // With no sign either way it is safer to show a thread as a function than to lose a function.
    // But samples without call chains give a thread and one function on every line.
    return threads + functions == 0 ? !hasCallChains : threads >= functions;
  }

  /** A stack that was cut short, or not named, starts with something in brackets. */
  private static boolean startsThread(String frame) {
    return frame.startsWith("[") || ENTRY.matcher(frame.split(" \\(|_\\[", 2)[0]).matches();
  }

  private static boolean isTooLongForThread(String name) {
    return name.length() > COMMAND_LENGTH && !name.contains(" ") && !name.contains("-");
  }
}
