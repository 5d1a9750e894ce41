package dev.footfall.internal.runtime.hotspot.entry;

import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.FrameRoles;
import java.util.regex.Pattern;

/** How the JDK and HotSpot wait. */
final class JavaRoles {
  private static final String CONCURRENT = "java\\.util\\.concurrent\\.";

  private static final Pattern JDK_FILES =
      Pattern.compile("lib(jvm|java|jli|nio|net|zip|jimage|management|extnet)\\.so");

  private static final FrameRoles ROLES =
      new FrameRoles()
          .with(
              FrameRole.LIBRARY,
              "(java|jdk|sun|com\\.sun)\\.",
              "Interpreter$",
              "StubRoutines",
              "call_stub$",
              "\\S*(Runtime1 stub|_Java$|_blob$|Blob$)",
              "(C1|C2|Shared) Runtime",
              "I2C/C2I")
          .with(
              FrameRole.TAKES_LOCK,
              "ObjectMonitor::enter",
              CONCURRENT
                  + "locks\\.\\w+Lock(\\$\\w+Lock)?\\.(lock|tryLock|(try)?([rR]ead|[wW]rite)Lock)")
          .with(
              FrameRole.AWAITS_RESULT,
              CONCURRENT + "(FutureTask|CompletableFuture|ForkJoinTask)\\.(get|join|invoke)\\b",
              CONCURRENT + "\\w+Queue\\.put\\b",
              "SafepointSynchronize::block",
              "VMThread::execute")
          .with(
              FrameRole.AWAITS_CONDITION,
              "java\\.lang\\.Object\\.wait",
              "ObjectMonitor::wait",
              CONCURRENT + "locks\\.\\w+\\$ConditionObject\\.await")
          .with(FrameRole.AWAITS_ITEM, CONCURRENT + "\\w+(Queue|Deque)\\.(take|poll)")
          .with(
              FrameRole.RUNS_TASK,
              CONCURRENT + "(ThreadPoolExecutor\\.runWorker|ForkJoinTask\\.doExec)")
          .with(
              FrameRole.AWAITS_WORK,
              CONCURRENT + "ThreadPoolExecutor\\.getTask",
              CONCURRENT + "ForkJoinPool\\.awaitWork",
              "java\\.lang\\.ref\\.(ReferenceQueue\\.remove|Reference\\.waitForReferencePendingList)",
              "sun\\.nio\\.ch\\.SelectorImpl\\.select",
              "(jni_)?DestroyJavaVM",
              "Threads::destroy_vm")
          .with(FrameRole.SLEEPS, "java\\.lang\\.Thread\\.sleep", "JVM_Sleep");

  private JavaRoles() {}

  static FrameRole of(String function, CodeFile file) {
    boolean isOfJdk = JDK_FILES.matcher(file.shortName()).matches();
    return ROLES.of(function, isOfJdk ? FrameRole.LIBRARY : FrameRole.PROGRAM);
  }
}
