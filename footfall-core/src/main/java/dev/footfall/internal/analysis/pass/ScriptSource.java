package dev.footfall.internal.analysis.pass;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.EventIndex;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.ScriptMappings;
import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.internal.perfdata.script.ScriptSample;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The samples of a {@code perf script} text, with their addresses and branch stacks. */
public final class ScriptSource implements SampleSource<ScriptSource.View> {
  private final PerfScript script;
  private final ScriptMappings mappings;
  private final @Nullable String event;

  /** Null unless the filter needs more than the process, which the mappings tell. */
  private final @Nullable Contents contents;

  private final List<String> events;

  public ScriptSource(PerfScript script, ScriptMappings mappings, SampleFilter filter) {
    this.script = script;
    this.mappings = mappings;
    event = filter.event();
    boolean needsMore = event != null || !Set.of(SampleTrait.PROCESS).containsAll(filter.needs());
    contents = needsMore ? Contents.of(script) : null;
    events = contents == null ? List.of() : List.copyOf(contents.events);
  }

  /** What the filter's event stands for, as {@link Pass#add} takes it. Fails if that is nothing. */
  public @Nullable BitSet chosenEvents() {
    if (event == null) {
      return null;
    }
    if (events.isEmpty()) {
      throw new FootfallException(name() + ": its samples name no event, so --event cannot apply");
    }
    BitSet chosen = new EventIndex(events).firstOfEachName(event);
    if (chosen.isEmpty()) {
      throw new FootfallException(name() + ": " + EventChoice.lacks(event, events));
    }
    return chosen;
  }

  @Override
  public String name() {
    return script.name();
  }

  @Override
  public Set<SampleTrait> traits() {
    return contents == null ? Set.of(SampleTrait.PROCESS) : contents.traits;
  }

  @Override
  public Recording.Times times() {
    return contents == null
        ? new Recording.Times(0, 0)
        : new Recording.Times(Math.min(contents.first, contents.last), contents.last);
  }

  @Override
  public void read(boolean weighed, Supplier<Consumer<View>> newConsumer) {
    script.forEachSample(
        contents != null,
        () -> {
          Consumer<View> consumer = newConsumer.get();
          View view = new View();
          return sample -> {
            view.fields = sample;
            view.pid = mappings.processOf(sample.task());
            consumer.accept(view);
          };
        });
  }

  /** A sample, or several equal ones in a text that was aggregated. It weighs their number. */
  public final class View implements SampleView {
    private ScriptSample fields = new ScriptSample();
    private int pid;

    public ScriptSample fields() {
      return fields;
    }

    /** Its process in the mappings, which may be {@link ScriptMappings#ANY_PROCESS}. */
    public int pid() {
      return pid;
    }

    @Override
    public long weightIn(BitSet chosen) {
      int number = events.indexOf(fields.event());
      return number >= 0 && chosen.get(number) ? fields.repeats() : NO_WEIGHT;
    }

    @Override
    public long time() {
      return fields.time();
    }

    @Override
    public int cpu() {
      return fields.cpu();
    }

    @Override
    public ThreadLabel thread() {
      return new ThreadLabel(pid, fields.tid(), fields.command());
    }

    @Override
    public boolean namesProcess() {
      return pid != ScriptMappings.ANY_PROCESS;
    }
  }

  /** What the samples of a text have. A text has no header, so it takes a reading to learn that. */
  private static final class Contents implements Consumer<ScriptSample> {
    final Set<SampleTrait> traits = EnumSet.of(SampleTrait.PROCESS);
    final Set<String> events = new TreeSet<>();
    long first = Long.MAX_VALUE;
    long last;

    static Contents of(PerfScript script) {
      Contents all = new Contents();
      for (Contents part : script.forEachSample(true, Contents::new)) {
        all.traits.addAll(part.traits);
        all.events.addAll(part.events);
        all.first = Math.min(all.first, part.first);
        all.last = Math.max(all.last, part.last);
      }
      all.events.remove("");
      return all;
    }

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
}
