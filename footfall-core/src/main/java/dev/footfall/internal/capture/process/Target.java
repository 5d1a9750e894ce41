package dev.footfall.internal.capture.process;

import dev.footfall.internal.linux.Tasks;
import java.util.ArrayList;
import java.util.List;

/** The processes to record, with all their threads and descendants. */
public sealed interface Target permits Child, Target.Running {
  /** The first process. */
  int pid();

  default List<Integer> pids() {
    return List.of(pid());
  }

  /** Processes that were running before the recording. This one may be among them. */
  record Running(List<Integer> pids) implements Target {
    /** Each id may be that of any of its process's threads. Fails if one is of no process. */
    public static Running of(List<Integer> ids) {
      ProcessIds.requireOwnProc();
      List<Integer> pids = new ArrayList<>();
      for (int id : ids) {
        int pid = Tasks.processOf(id);
        if (!pids.contains(pid)) {
          pids.add(pid);
        }
      }
      return new Running(List.copyOf(pids));
    }

    @Override
    public int pid() {
      return pids.getFirst();
    }
  }
}
