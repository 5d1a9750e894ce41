package dev.footfall.internal.capture.events;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.linux.CpuTime;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Compares the time that samples stand for with the CPU time that the kernel charged.
 *
 * <p>Neither figure is exact: a hypervisor steals time, and the kernel tells user time from its own
 * by ticks. So a gap is told only as far as the tasks' unsampled first periods can explain it.
 */
final class TimeAccount {
  private static final double TOLD_SHARE = 0.15;
  private static final long LEAST_TOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final int LEAST_TOLD_PERIODS = 10;
  private static final int TASK_CLOCK = 1;
  private static final int CYCLES = 0;

  private final EventAttr attr;
  private final long id;
  private final List<Integer> roots;
  private final @Nullable CpuTime before;
  private long samples;
  private long sampled;
  private long tasks;

  /** What the fine clock took off the first periods. */
  private long shortenedNanos;

  TimeAccount(DeclaredEvent event, Target target, int threads) {
    attr = event.attr().toAttr();
    id = event.ids().getFirst();
    roots = withoutDescendants(target.pids());
    before = target instanceof Target.Running ? CpuTime.ofFamilies(roots) : CpuTime.NONE;
    tasks = threads;
  }

  private static List<Integer> withoutDescendants(List<Integer> pids) {
    Set<Integer> roots = new HashSet<>(pids);
    for (int pid : pids.size() > 1 ? pids : List.<Integer>of()) {
      for (Integer member : Tasks.family(pid)) {
        if (member != pid) {
          roots.remove(member);
        }
      }
    }
    return List.copyOf(roots);
  }

  static boolean isClock(EventAttr attr) {
    return attr.type() == EventAttr.TYPE_SOFTWARE && attr.config() <= TASK_CLOCK;
  }

  /** Whether an event's samples stand for time. */
  static boolean suits(EventAttr attr) {
    boolean isCycles = attr.type() == EventAttr.TYPE_HARDWARE && attr.config() == CYCLES;
    return (isClock(attr) || (isCycles && attr.has(EventAttr.FREQ)))
        && !attr.has(EventAttr.EXCLUDE_USER);
  }

  void count(Bytes records, long offset, @Nullable ShortTasks shortTasks) {
    int type = records.i32(offset);
    if (type == RecordType.SAMPLE && records.u64(offset + RecordPatch.SAMPLE_ID) == id) {
      samples++;
      sampled +=
          attr.samples(SampleField.PERIOD)
              ? records.u64(offset + RecordPatch.SAMPLE_PERIOD)
              : attr.samplePeriod();
    } else if (type == RecordType.FORK) {
      tasks++;
      shortenedNanos += shortTasks == null ? 0 : period() - shortTasks.firstPeriod();
    }
  }

  /**
   * Warns of a gap.
   *
   * @param counted how often the event happened, whatever was sampled
   * @param lost the samples that have a warning of their own
   */
  void tell(long counted, long lost, Diagnostics diagnostics) {
    long explicable = tasks * period() - shortenedNanos;
    long least = Math.max(LEAST_TOLD_NANOS, LEAST_TOLD_PERIODS * period());
    if (explicable < least || counted == 0) {
      return;
    }
    long charged = charged(counted);
    double covered = isClock(attr) ? sampled : (double) sampled / counted * charged;
    long gap = charged - (long) covered - lost * period();
    if (Math.min(gap, explicable) >= Math.max(least, (long) (TOLD_SHARE * charged))) {
      // A task has a first period on each CPU that it visits.
      long told = Math.min(gap, 2 * explicable);
      diagnostics.warn(
          ("about " + Text.percent(told, charged) + " of " + TimeUnit.NANOSECONDS.toMillis(charged))
              + (" ms of CPU time was not sampled: "
                  + Text.grouped(tasks)
                  + " threads and processes")
              + (" shared "
                  + Text.count(samples, "sample")
                  + ", and the shortest got too few; "
                  + cure()));
    }
  }

  /** 0 if unknown. A clock counts time in the kernel also when it takes no samples there. */
  private long charged(long counted) {
    boolean userOnly = attr.has(EventAttr.EXCLUDE_KERNEL);
    CpuTime after = CpuTime.ofFamilies(roots);
    if (before == null || after == null) {
      return isClock(attr) && !userOnly ? counted : 0;
    }
    long charged = after.user() - before.user() + (userOnly ? 0 : after.system() - before.system());
    return isClock(attr) ? Math.min(charged, counted) : charged;
  }

  private String cure() {
    if (!isClock(attr)) {
      return "record with -e cpu-clock, which samples them fairly";
    }
    return attr.has(EventAttr.FREQ) ? "raise -F" : "use -F in place of -c";
  }

  private long period() {
    return attr.has(EventAttr.FREQ)
        ? TimeUnit.SECONDS.toNanos(1) / attr.samplePeriod()
        : attr.samplePeriod();
  }
}
