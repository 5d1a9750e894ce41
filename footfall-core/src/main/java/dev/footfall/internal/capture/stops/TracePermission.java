package dev.footfall.internal.capture.stops;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.linux.Tracee;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Finds out whether a process may be traced, and what would allow it. */
public final class TracePermission {
  private static final int YAMA_DESCENDANTS_ONLY = 1;
  private static final int YAMA_ADMINISTRATOR_ONLY = 2;

  private TracePermission() {}

  /** Fails, with the cure, unless ptrace is allowed. The process does not notice. */
  public static void require(int pid) {
    try {
      CompletableFuture.runAsync(
              () -> Tracee.seize(Tasks.livingThread(pid)), task -> new Thread(task).start())
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof SystemCallException refusal && !refusal.is(Errno.ESRCH)) {
        throw new FootfallException(
            "this machine has no branch hardware, and emulating it needs ptrace: "
                + explain(refusal, pid));
      }
    }
  }

  /** Fails for this process, and for a child that the JDK waits for. */
  public static void requireStranger(int pid) {
    String own = Integer.toString(Host.processId());
    if (pid == Host.processId()
        || own.equals(KernelFiles.field("/proc/" + pid + "/status", "PPid"))) {
      throw new FootfallException(
          ("process " + pid + ": a JVM cannot emulate branch records for itself, or for a child")
              + " that it started otherwise; record it as a command, or from another process");
    }
  }

  static String explain(SystemCallException refusal, int tid) {
    if (refusal.is(Errno.EMFILE)) {
      return String.valueOf(refusal.getMessage());
    }
    ThreadStatus status = ThreadStatus.read(tid);
    int tracer = status == null ? 0 : status.tracer();
    return refusal.getMessage() + "; " + cure(tracer, KernelFiles.setting("yama/ptrace_scope", 0));
  }

  static String cure(int tracer, long yamaScope) {
    String otherwise =
        "run as its owner or as root, and start a container with `--cap-add SYS_PTRACE`";
    if (tracer != 0) {
      return "process " + tracer + " traces it already; end that debugger or tracer";
    } else if (yamaScope == 0) {
      return otherwise;
    }
    String yama = "kernel.yama.ptrace_scope is " + yamaScope;
    if (yamaScope == YAMA_DESCENDANTS_ONLY) {
      return (yama + ", so have footfall start the command, or allow more with")
          + (" `sudo sysctl kernel.yama.ptrace_scope=0`; else " + otherwise);
    }
    return yamaScope == YAMA_ADMINISTRATOR_ONLY
        ? yama + "; allow it with `sudo sysctl kernel.yama.ptrace_scope=1`, or run as root"
        : yama + ", which only a restart with a lower setting undoes";
  }
}
