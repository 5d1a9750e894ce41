package dev.footfall.internal.analysis.pass;

import dev.footfall.internal.analysis.recording.CgroupChoice;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.ThreadChoice;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A filter's tests of process, thread, CPU and time, bound to one input. Thread-safe. */
final class Selection {
  private final SampleFilter filter;
  private final @Nullable LongPredicate inTime;
  private final ThreadChoice threads;
  private final @Nullable CgroupChoice cgroups;
  private final boolean byCpu;
  private final boolean byThread;

  /** Fails if the input lacks what the filter needs. */
  Selection(SampleFilter filter, SampleSource<?> source) {
    if (!filter.needs().isEmpty()) {
      filter.require(source.name(), source.traits());
    }
    this.filter = filter;
    inTime = filter.times().isEmpty() ? null : filter.timeTest(source.name(), source.times());
    threads = new ThreadChoice(filter, source.wholeThreadNames());
    cgroups =
        filter.cgroups().isEmpty() && filter.containers().isEmpty()
            ? null
            : new CgroupChoice(filter);
    byCpu = !filter.cpus().isEmpty();
    byThread = !(filter.pids().isEmpty() && filter.tids().isEmpty() && filter.commands().isEmpty());
  }

  boolean accepts(SampleView sample) {
    return (inTime == null || inTime.test(sample.time()))
        && (!byCpu || filter.acceptsCpu(sample.cpu()))
        && (cgroups == null || cgroups.accepts(sample.thread().cgroup()))
        && (!byThread || acceptsThread(sample));
  }

  private boolean acceptsThread(SampleView sample) {
    return sample.namesProcess()
        ? threads.accepts(sample.thread())
        : threads.acceptsInAnyProcess(sample.thread());
  }
}
