package dev.footfall.internal.capture.branches;

import dev.footfall.internal.isa.x86.CodeCache;
import dev.footfall.internal.linux.CpuTime;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;

/**
 * The threads of a process and of its descendants, and the CPU time that each has had unsampled.
 */
final class Family {
  /** A thread that cannot be caught for a while is not then sampled without end. */
  private static final int MAX_OWED_SAMPLES = 64;

  /** What the threads of one process share. */
  static final class Program {
    final int pid;
    final CodeCache code = new CodeCache();
    List<ProcessMaps.Region> regions = List.of();

    Program(int pid) {
      this.pid = pid;
    }
  }

  /** One thread. */
  static final class Member {
    static final int LASTING_REFUSALS = 3;

    final Program process;
    final int tid;

    /** CPU time that no sample stands for yet. */
    long owedNanos;

    int refusals;
    private long cpuNanos;
    private long lastScan;

    Member(Program process, int tid) {
      this.process = process;
      this.tid = tid;
    }
  }

  private final Map<Integer, Program> processes = new HashMap<>();
  private final Map<Integer, Member> members = new LinkedHashMap<>();
  private final Random random = new Random();
  private final IntConsumer onExit;
  private long scans;

  Family(List<Integer> roots, IntConsumer onExit) {
    roots.forEach(root -> processes.put(root, new Program(root)));
    this.onExit = onExit;
  }

  /** Those that are owed a sample, in an order in which none is always last. */
  List<Member> due(long period) {
    List<Member> due = new ArrayList<>(members.values());
    due.removeIf(member -> member.owedNanos < period);
    Collections.shuffle(due, random);
    return due;
  }

  /** Brings everything up to date. A process stays in the family after its parent has ended. */
  void scan(long period) {
    scans++;
    List<Program> pending = new ArrayList<>(processes.values());
    while (!pending.isEmpty()) {
      Program process = pending.removeLast();
      List<Integer> threads = Tasks.threads(process.pid);
      if (threads.isEmpty()) {
        processes.remove(process.pid);
      }
      for (int tid : threads) {
        account(process, tid, period);
        List<Integer> children = Tasks.children(process.pid, tid);
        for (int child : children == null ? List.<Integer>of() : children) {
          if (!processes.containsKey(child)) {
            pending.add(processes.computeIfAbsent(child, Program::new));
          }
        }
      }
    }
    for (Iterator<Member> all = members.values().iterator(); all.hasNext(); ) {
      Member member = all.next();
      if (member.lastScan != scans) {
        all.remove();
        onExit.accept(member.tid);
      }
    }
  }

  private void account(Program process, int tid, long period) {
    long cpuNanos = cpuNanos(process.pid, tid);
    Member member = members.get(tid);
    if (member == null) {
      member = new Member(process, tid);
      member.cpuNanos = scans == 1 ? cpuNanos : 0;
      // A head start by chance gives threads that live less than a period their share.
      member.owedNanos = random.nextLong(period);
      members.put(tid, member);
    }
    long used = Math.max(0, cpuNanos - member.cpuNanos);
    member.owedNanos = Math.min(member.owedNanos + used, MAX_OWED_SAMPLES * period);
    member.cpuNanos += used;
    member.lastScan = scans;
  }

  private static long cpuNanos(int pid, int tid) {
    String precise = KernelFiles.text("/proc/" + pid + "/task/" + tid + "/schedstat");
    if (precise != null && precise.indexOf(' ') > 1) {
      return Long.parseLong(precise, 0, precise.indexOf(' '), 10);
    }
    CpuTime coarse = CpuTime.ofThread(pid, tid);
    return coarse == null ? 0 : coarse.user() + coarse.system();
  }
}
