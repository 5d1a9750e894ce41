package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.jitdump.JitRecord;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a recording tells about one process that bears on its generated code. */
final class JitProcess {
  /** The executable mapping by which a JIT names its dump. Its time is 0 if it predates the run. */
  record Marker(String path, long time) {}

  /** Executable memory without a file. */
  record CodeSpace(long start, long end, long time) {}

  final int pid;
  final List<Marker> markers = new ArrayList<>();
  final Set<String> markedPaths = new HashSet<>();
  final List<CodeSpace> codeSpaces = new ArrayList<>();
  @Nullable JitProcess parent;

  // These times are 0 for what was not recorded.
  long forked;
  long firstExec;
  long lastExec;
  long lastThreadExit;
  boolean leaderExited;
  boolean alreadyRunning;

  JitProcess(int pid) {
    this.pid = pid;
  }

  /** 0 if it was running when the recording began. */
  long started() {
    return forked != 0 || alreadyRunning ? forked : firstExec;
  }

  long ended() {
    return leaderExited ? lastThreadExit : Long.MAX_VALUE;
  }

  /** Whether it has memory for generated code, of its own or from its parent. */
  boolean mayRunGeneratedCode() {
    return !codeSpaces.isEmpty()
        || (lastExec == 0 && parent != null && !parent.codeSpaces.isEmpty());
  }

  /** The first moment at which the program that it ran last can have had generated code. */
  long earliestCode() {
    long start = Math.max(forked, lastExec);
    long earliest = Long.MAX_VALUE;
    for (CodeSpace space : codeSpaces) {
      earliest = space.time() >= start ? Math.min(earliest, space.time()) : earliest;
    }
    return earliest == Long.MAX_VALUE || lastExec == 0 ? start : earliest;
  }

  /** How many of a dump's functions lie in this process's memory for generated code. */
  int functionsInCodeSpace(JitDump dump) {
    if (codeSpaces.isEmpty()) {
      return 0;
    }
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    codeSpaces.forEach(space -> ranges.add(space.start(), space.end(), 0));
    RangeIndex index = ranges.build();
    int count = 0;
    for (JitRecord record : dump.records()) {
      if (record instanceof JitRecord.Load load && index.find(load.address()) != RangeIndex.NONE) {
        count++;
      }
    }
    return count;
  }
}
