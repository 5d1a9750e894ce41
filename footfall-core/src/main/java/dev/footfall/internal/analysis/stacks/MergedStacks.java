package dev.footfall.internal.analysis.stacks;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.merged.EventCounts;
import dev.footfall.internal.analysis.merged.EventKey;
import dev.footfall.internal.analysis.merged.Facts;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergedPlaces;
import dev.footfall.internal.analysis.merged.Part;
import dev.footfall.internal.analysis.recording.CgroupChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.ThreadChoice;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.profiles.SampleWeight;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stacks of a merged profile. */
public final class MergedStacks implements StackSource {
  private final String name;
  private final Merge merge;
  private final MergedEvents events;
  private final MergedPlaces places;
  private final StackOptions options;
  private final StackDetail detail;
  private final Diagnostics diagnostics;

  public MergedStacks(
      String name, Merge merge, RecordingReader reader, StackOptions options, StackDetail detail) {
    this.name = name;
    this.merge = merge;
    this.options = options;
    this.detail = detail;
    events = new MergedEvents(merge);
    places = new MergedPlaces(merge, reader.locator());
    diagnostics = reader.diagnostics();
    require(options.samples());
    long lost = merge.facts().get(Facts.Total.LOST_SAMPLES);
    if (lost > 0) {
      diagnostics.warn(
          (name + ": " + Text.count(lost, "sample") + " lost while its sources were recorded")
              + "; record with a larger buffer (-m) or a lower rate (-F)");
    }
  }

  /** Adds one input's counts of an event to its part. */
  public static void keep(StackCounts counts, IntUnaryOperator place, Part part, EventCounts kept) {
    List<ThreadLabel> threads = counts.threads.values();
    int[] ownThreads = new int[threads.size()];
    Arrays.setAll(ownThreads, thread -> part.threads.intern(threads.get(thread)));
    int[] stack = new int[counts.stacks.greatestLength()];
    for (int number = 0; number < counts.stacks.size(); number++) {
      int length = counts.stacks.copy(number, stack);
      stack[0] = ownThreads[stack[0]];
      for (int i = 1; i < length; i++) {
        stack[i] = place.applyAsInt(stack[i]);
      }
      kept.add(stack, length, counts.samples.get(number), counts.weights.get(number));
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<String> events() {
    return events.names();
  }

  @Override
  public @Nullable Metric metricOf(String event) {
    List<EventKey> meant = meantBy(event);
    if (meant.isEmpty()) {
      return null;
    }
    String unit = options.weight() == SampleWeight.SAMPLES ? Metric.COUNT : meant.getFirst().unit();
    return new Metric(MergedEvents.titleOf(meant), unit);
  }

  @Override
  public Supplier<StackCounts> count(String event) {
    List<EventKey> meant = meantBy(event);
    events.warnIfPartial(name, meant, diagnostics);
    String unit = requireNonNull(metricOf(event)).unit();
    return () -> {
      StackCounts counts =
          new StackCounts(unit, places.places(), detail, new Recording.Times(0, 0));
      Predicate<ThreadLabel> chosen = threadTest(options.samples());
      for (Part part : merge.parts()) {
        for (EventKey key : meant) {
          EventCounts kept = part.events.get(key);
          if (kept != null) {
            add(part, kept, chosen, counts);
          }
        }
      }
      return counts;
    };
  }

  private List<EventKey> meantBy(String event) {
    List<EventKey> meant = events.meantBy(event, options.weight());
    if (meant.isEmpty() && !events.meantBy(event, SampleWeight.PERIOD).isEmpty()) {
      throw new FootfallException(name + ": its event " + event + " does not count bytes");
    }
    return meant;
  }

  private void add(Part part, EventCounts kept, Predicate<ThreadLabel> chosen, StackCounts counts) {
    IntUnaryOperator place = places.of(part);
    List<ThreadLabel> threads = part.threads.values();
    int[] stack = new int[kept.stacks.greatestLength()];
    for (int number = 0; number < kept.stacks.size(); number++) {
      int length = kept.stacks.copy(number, stack);
      ThreadLabel thread = threads.get(stack[0]);
      if (chosen.test(thread)) {
        stack[0] = counts.thread(thread);
        for (int i = 1; i < length; i++) {
          stack[i] = place.applyAsInt(stack[i]);
        }
        long samples = kept.samples.get(number);
        long weight = options.weight() == SampleWeight.SAMPLES ? samples : kept.weights.get(number);
        counts.add(stack, length, samples, weight, counts.stacks.size());
      }
    }
  }

  private Predicate<ThreadLabel> threadTest(SampleFilter filter) {
    ThreadChoice threads = new ThreadChoice(filter, wholeNames());
    if (filter.cgroups().isEmpty() && filter.containers().isEmpty()) {
      return threads::accepts;
    }
    CgroupChoice cgroups = new CgroupChoice(filter);
    return thread -> threads.accepts(thread) && cgroups.accepts(thread.cgroup());
  }

  private Map<String, Set<String>> wholeNames() {
    Map<String, Set<String>> names = new HashMap<>();
    for (Part part : merge.parts()) {
      part.wholeNames.forEach((whole, ofKernel) ->
          names.computeIfAbsent(whole, _ -> new HashSet<>()).addAll(ofKernel.texts()));
    }
    return names;
  }

  private void require(SampleFilter filter) {
    Set<SampleTrait> told = EnumSet.noneOf(SampleTrait.class);
    for (Part part : merge.parts()) {
      for (ThreadLabel thread : part.threads.values()) {
        if (thread.pid() >= 0) {
          told.add(SampleTrait.PROCESS);
        }
        if (thread.tid() >= 0) {
          told.add(SampleTrait.THREAD);
        }
        if (!thread.cgroup().isEmpty()) {
          told.addAll(List.of(SampleTrait.CGROUP, SampleTrait.CONTAINER));
        }
        if (!thread.command().isEmpty()) {
          told.add(SampleTrait.THREAD_NAME);
        }
      }
    }
    if (!filter.times().isEmpty()) {
      throw new FootfallException(
          (name + ": a merged profile has no times of samples, so --time cannot apply")
              + "; footfall merge --since and --until choose among its sources");
    }
    filter.require(name, told);
  }
}
