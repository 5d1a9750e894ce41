package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.CallStack;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Feeds the samples of a perf.data to counters. */
final class RecordingFeeder {
  private final Recording recording;
  private final SampleFilter filter;

  /** By an event's index: whether its samples tell where the code ran. */
  private final boolean[] chosen;

  private final boolean[] hasWholeBranches;

  RecordingFeeder(Recording recording, SampleFilter filter, boolean loadsOnly) {
    this.recording = recording;
    this.filter = filter;
    chosen = new boolean[recording.data().events().size()];
    hasWholeBranches = new boolean[chosen.length];
    for (Event event : loadsOnly ? List.<Event>of() : choose()) {
      chosen[event.index()] = true;
      hasWholeBranches[event.index()] = hasWholeBranches(event.attr());
      if (event.attr().samples(SampleField.BRANCH_STACK) && !hasWholeBranches(event.attr())) {
        recording
            .diagnostics()
            .warn(
                recording.name()
                    + ": its branch stacks hold only some kinds of branch, and are not used;"
                    + " record with -b or -j any");
      }
    }
  }

  List<SampleCounter> count(int threads, Supplier<SampleCounter> newCounter) {
    return join(RecordingSource.pass(recording, filter, threads), newCounter).get();
  }

  /** Gives each thread of a pass a counter, and returns those once the pass has run. */
  <C extends SampleSink> Supplier<List<C>> join(Pass<CurrentSample> pass, Supplier<C> newCounter) {
    Supplier<List<Share<C>>> shares = pass.add(null, () -> new Share<>(newCounter.get()));
    return () -> shares.get().stream().map(share -> share.counter).toList();
  }

  /** The names of the events whose samples tell where the code ran. */
  List<String> chosenEvents() {
    return recording.data().events().stream()
        .filter(event -> chosen[event.index()])
        .map(Event::name)
        .toList();
  }

  /** It takes the samples of every event, since any may tell of a load. */
  private final class Share<C extends SampleSink> implements Collector<CurrentSample> {
    final C counter;

    Share(C counter) {
      this.counter = counter;
    }

    @Override
    public void collect(CurrentSample sample, long weight) {
      counter.moveTo(sample.fields().pid(), sample.moment());
      count(sample, counter);
    }

    @Override
    public void leftOut(CurrentSample sample) {
      Sample fields = sample.fields();
      boolean isOnlyLoad = fields.dataAddress() != 0 && fields.branchCount() == 0;
      if (!isOnlyLoad) {
        counter.addFiltered();
      }
    }
  }

  private void count(CurrentSample current, SampleSink counter) {
    Sample sample = current.fields();
    int event = sample.event().index();
    boolean isLoad = sample.dataAddress() != 0;
    if (isLoad) {
      counter.addLoad(sample.ip(), sample.dataAddress(), 1);
    }
    if (hasWholeBranches[event] && sample.branchCount() > 0) {
      boolean unwound = addChain(current, counter);
      counter.addBranches(sample.branches(), sample.branchCount(), 1, weightOf(sample), unwound);
    } else if (!isLoad && chosen[event]) {
      counter.addHit(sample.ip(), 1);
    } else if (!isLoad) {
      counter.addOfOtherEvent();
    }
  }

  /** Emulated bursts come at a rate that changes, in multiples of the period of their event. */
  private static long weightOf(Sample sample) {
    EventAttr attr = sample.event().attr();
    boolean isEmulated = attr.type() == EventAttr.TYPE_SOFTWARE && !attr.has(EventAttr.FREQ);
    return isEmulated && attr.samplePeriod() > 1
        ? Math.max(1, sample.period() / attr.samplePeriod())
        : 1;
  }

  /** Gives the counter any call chain that it wants, and tells whether that is an unwinder's. */
  private static boolean addChain(CurrentSample current, SampleSink counter) {
    Sample sample = current.fields();
    boolean recordedUnwound = sample.event().attr().isUnwound();
    if (!sample.event().attr().samples(SampleField.CALLCHAIN)
        || !counter.wantsChains(recordedUnwound)) {
      return false;
    }
    CallStack stack = current.stack();
    for (int level = 0; level < stack.depth(); level++) {
      // Where the kernel was entered, the address is the program counter's.
      boolean isCaller = level > 0 && stack.mode(level - 1) == stack.mode(level);
      counter.addFrame(stack.address(level) + (isCaller ? 1 : 0));
    }
    return stack.rebuildsUserPart(sample);
  }

  /** The event that was named, else all with branches, else the first that is not about loads. */
  private List<Event> choose() {
    if (filter.event() != null) {
      return EventChoice.required(recording.data(), filter.event());
    }
    List<Event> sampled = EventChoice.sampled(recording.data());
    List<Event> withBranches = new ArrayList<>(sampled);
    withBranches.removeIf(event -> !hasWholeBranches(event.attr()));
    if (!withBranches.isEmpty() || sampled.isEmpty()) {
      return withBranches;
    }
    Event first =
        sampled.stream()
            .filter(event -> !event.attr().samples(SampleField.ADDR))
            .findFirst()
            .orElse(sampled.getFirst());
    List<Event> events = EventChoice.named(recording.data(), EventChoice.bare(first.name()));
    events.add(first);
    return events;
  }

  /** Whether every taken branch is recorded. Only then does the code run straight between two. */
  private static boolean hasWholeBranches(EventAttr attr) {
    long kinds = attr.branchSampleType();
    return attr.samples(SampleField.BRANCH_STACK)
        && (kinds & EventAttr.BRANCH_CALL_STACK) == 0
        && ((kinds & AttrBuilder.BRANCH_ANY) != 0 || kinds == 0);
  }
}
