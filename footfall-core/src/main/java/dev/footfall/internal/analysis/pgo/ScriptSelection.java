package dev.footfall.internal.analysis.pgo;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.internal.perfdata.script.ScriptSample;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies a filter to the samples of a text. Processes are left to the caller, which can tell them
 * from the mappings even where the samples have no ids.
 */
record ScriptSelection(SampleFilter filter, Set<String> events, LongPredicate inTime) {
  /** What the samples of a text have, which takes a pass of its own to learn. */
  private static final class Contents implements Consumer<ScriptSample> {
    final Set<SampleTrait> traits = EnumSet.of(SampleTrait.PROCESS);
    final Set<String> events = new HashSet<>();
    long first = Long.MAX_VALUE;
    long last;

    @Override
    public void accept(ScriptSample sample) {
      events.add(sample.event());
      note(SampleTrait.THREAD, sample.tid() != ScriptSample.NO_TASK);
      note(SampleTrait.THREAD_NAME, !sample.command().isEmpty());
      note(SampleTrait.CPU, sample.cpu() >= 0);
      note(SampleTrait.TIME, sample.time() > 0);
      first = sample.time() > 0 ? Math.min(first, sample.time()) : first;
      last = Math.max(last, sample.time());
    }

    private void note(SampleTrait trait, boolean present) {
      if (present) {
        traits.add(trait);
      }
    }
  }

  /** Null if there is nothing to select by. Fails if the text lacks what the filter needs. */
  static @Nullable ScriptSelection of(PerfScript script, SampleFilter filter) {
    if (filter.event() == null && Set.of(SampleTrait.PROCESS).containsAll(filter.needs())) {
      return null;
    }
    Contents all = new Contents();
    for (Contents part : script.forEachSample(true, Contents::new)) {
      all.traits.addAll(part.traits);
      all.events.addAll(part.events);
      all.first = Math.min(all.first, part.first);
      all.last = Math.max(all.last, part.last);
    }
    filter.require(script.name(), all.traits);
    Recording.Times whole = new Recording.Times(Math.min(all.first, all.last), all.last);
    return new ScriptSelection(
        new SampleFilter(
            null, Set.of(), filter.tids(), filter.commands(), List.of(), filter.cpus()),
        filter.event() == null ? all.events : eventsMeant(script.name(), filter.event(), all),
        filter.timeTest(script.name(), whole));
  }

  boolean accepts(ScriptSample sample) {
    return events.contains(sample.event())
        && inTime.test(sample.time())
        && filter.acceptsCpu(sample.cpu())
        && filter.accepts(new ThreadLabel(sample.task(), sample.tid(), sample.command()));
  }

  private static Set<String> eventsMeant(String input, String asked, Contents contents) {
    List<String> named = contents.events.stream().filter(name -> !name.isEmpty()).sorted().toList();
    if (named.isEmpty()) {
      throw new FootfallException(input + ": its samples name no event, so --event cannot apply");
    }
    List<String> meant = EventChoice.meantBy(asked, named);
    if (meant.isEmpty()) {
      throw new FootfallException(input + ": " + EventChoice.lacks(asked, named));
    }
    return Set.copyOf(meant);
  }
}
