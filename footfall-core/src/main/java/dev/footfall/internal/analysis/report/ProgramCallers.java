package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.recording.CutStacks;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.FrameRoles;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds, above a stack's leaf, where the libraries end and the program begins. */
final class ProgramCallers {
  private static final Pattern SYSTEM_FILES =
      Pattern.compile("\\[vdso]|(ld|lib(c|pthread|rt|stdc\\+\\+|c\\+\\+|gomp))([-.].*)?\\.so.*");

  private static final String PREFIX = "_*(GI_+)?(libc_|new_|pthread_)?";

  private static final FrameRoles NATIVE =
      new FrameRoles()
          .with(
              FrameRole.LIBRARY,
              "<?(std|core|alloc)::(?!.*\\{lambda)",
              "_*gthread_",
              PREFIX + "(futex_|lll_|syscall|internal_syscall|(clock_)?nanosleep|u?sleep$)",
              "_start$")
          .with(
              FrameRole.TAKES_LOCK,
              PREFIX + "(mutex|rwlock|mtx)_\\w*lock",
              PREFIX + "(lll_lock_wait|flock$|lockf)",
              "std::.*(Mutex|RwLock)\\S*::(lock|read|write)")
          .with(FrameRole.AWAITS_RESULT, "std::_*(basic_)?future")
          .with(FrameRole.AWAITS_CONDITION, "_*(GI_+)?(pthread_cond|cnd)_\\w*wait")
          .with(FrameRole.AWAITS_WORK, PREFIX + "(accept4?|epoll_p?wait2?|sig(timed)?wait|pause)$");

  /**
   * Who wanted a wait or an object.
   *
   * @param function the program's innermost function, or failing that the most telling of the rest
   * @param through the outermost library function below that, or empty
   * @param role the outermost one below the program that says more than {@link FrameRole#LIBRARY}
   * @param depth how many of all the frames are the program's
   * @param root the program's outermost function, or empty
   * @param isInTask whether a pool has called the program
   */
  record Caller(
      String function, String through, FrameRole role, int depth, String root, boolean isInTask) {}

  private record Call(String function, FrameRole role, boolean isNamed) {}

  private record Name(String function, CodeFile file) {}

  private final StackProfile profile;
  private final List<List<Call>> byLocation = new ArrayList<>();

  ProgramCallers(StackProfile profile) {
    this.profile = profile;
    Map<Name, FrameRole> roles = new HashMap<>();
    for (Location location : profile.locations()) {
      List<Call> calls = new ArrayList<>();
      for (Frame frame : location.frames()) {
        Name name = new Name(frame.function(), location.file());
        FrameRole role = roles.computeIfAbsent(name, ProgramCallers::roleOf);
        calls.add(new Call(frame.function(), role, frame.symbol() != null));
      }
      byLocation.add(calls);
    }
  }

  private static FrameRole roleOf(Name name) {
    FrameRole role = Runtimes.roleOf(name.function, name.file);
    if (role != FrameRole.PROGRAM) {
      return role;
    }
    boolean isSystem =
        name.file.kind() == CodeKind.KERNEL
            || SYSTEM_FILES.matcher(name.file.shortName()).matches()
            || CutStacks.isMarker(name.function);
    return NATIVE.of(name.function, isSystem ? FrameRole.LIBRARY : FrameRole.PROGRAM);
  }

  Caller of(int stack) {
    String function = "";
    String through = "";
    String telling = "";
    String root = "";
    FrameRole role = FrameRole.LIBRARY;
    int depth = 0;
    boolean isInTask = false;
    for (int level = 1; level < profile.depth(stack); level++) {
      for (Call call : byLocation.get(profile.location(stack, level))) {
        if (call.role == FrameRole.PROGRAM) {
          function = depth++ == 0 ? call.function : function;
          root = call.function;
        } else if (call.role == FrameRole.RUNS_TASK) {
          isInTask |= depth > 0;
        } else if (depth == 0 && call.role != FrameRole.GLUE) {
          through = call.isNamed ? call.function : through;
          if (call.role != FrameRole.LIBRARY && role != FrameRole.SLEEPS) {
            role = call.role;
            telling = call.function;
          }
        }
      }
    }
    if (depth == 0) {
      boolean isTelling = !telling.isEmpty() && role != FrameRole.AWAITS_CONDITION;
      return new Caller(isTelling ? telling : innermostNamed(stack), "", role, 0, "", false);
    }
    return new Caller(
        function, role == FrameRole.TAKES_LOCK ? telling : through, role, depth, root, isInTask);
  }

  private String innermostNamed(int stack) {
    for (int level = 1; level < profile.depth(stack); level++) {
      Location location = profile.locations().get(profile.location(stack, level));
      if (location.isNamed()
          && !CutStacks.isMarker(location.frames().getLast().function())
          && !SYSTEM_FILES.matcher(location.file().shortName()).matches()) {
        return location.frames().getLast().function();
      }
    }
    return "";
  }
}
