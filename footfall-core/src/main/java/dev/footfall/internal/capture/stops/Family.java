package dev.footfall.internal.capture.stops;

import dev.footfall.internal.linux.CpuTime;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Tasks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * The threads of a process and of its descendants, and the CPU time that each has had unsampled.
 */
final class Family {
  /** A thread that cannot be caught for a while is not then sampled without end. */
  private static final int MAX_OWED_SAMPLES = 64;

  /** One thread. */
  static final class Member {
    final int pid;
    final int tid;

    /** CPU time that no stop stands for yet. */
    long owedNanos;

    private long cpuNanos;
    private long lastScan;

    Member(int pid, int tid) {
      this.pid = pid;
      this.tid = tid;
    }
  }

  private final Set<Integer> processes;
  private final Map<Integer, Member> members = new LinkedHashMap<>();
  private final Random random = new Random();
  private long scans;

  Family(List<Integer> roots) {
    processes = new HashSet<>(roots);
  }

  /** Those that are owed a sample, in an order in which none is always last. */
  List<Member> due(long period) {
    List<Member> due = new ArrayList<>(members.values());
    due.removeIf(member -> member.owedNanos < period);
    Collections.shuffle(due, random);
    return due;
  }

  /**
   * Brings everything up to date, and returns the CPU time used since the last scan. A process
   * stays in the family after its parent has ended.
   */
  long scan(long period) {
    scans++;
    long used = 0;
    for (int pid : Tasks.families(processes)) {
      List<Integer> threads = Tasks.threads(pid);
      if (threads.isEmpty()) {
        processes.remove(pid);
      } else {
        processes.add(pid);
      }
      for (int tid : threads) {
        used += account(pid, tid, period);
      }
    }
    members.values().removeIf(member -> member.lastScan != scans);
    return used;
  }

  private long account(int pid, int tid, long period) {
    long cpuNanos = cpuNanos(pid, tid);
    Member member = members.get(tid);
    if (member == null) {
      member = new Member(pid, tid);
      member.cpuNanos = scans == 1 ? cpuNanos : 0;
      // A head start by chance gives threads that live less than a period their share.
      member.owedNanos = random.nextLong(period);
      members.put(tid, member);
    }
    long used = Math.max(0, cpuNanos - member.cpuNanos);
    member.owedNanos = Math.min(member.owedNanos + used, MAX_OWED_SAMPLES * period);
    member.cpuNanos += used;
    member.lastScan = scans;
    return used;
  }

  static long cpuNanos(int pid, int tid) {
    String precise = KernelFiles.text("/proc/" + pid + "/task/" + tid + "/schedstat");
    if (precise != null && precise.indexOf(' ') > 1) {
      return Long.parseLong(precise, 0, precise.indexOf(' '), 10);
    }
    CpuTime coarse = CpuTime.ofThread(pid, tid);
    return coarse == null ? 0 : coarse.user() + coarse.system();
  }
}
