package dev.footfall.internal.analysis.pass;

import dev.footfall.internal.analysis.recording.SampleFilter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads an input's samples once, for all who want them. First add every collector. The samples are
 * read when the first result is asked for, or by {@link #run}. Not thread-safe.
 */
public final class Pass<S extends SampleView> {
  private final SampleSource<S> source;
  private final SampleFilter filter;
  private final List<Request<?>> requests = new ArrayList<>();
  private @Nullable Selection selection;
  private boolean hasRun;

  /** The filter's event is not applied, since each collector names its own. */
  public Pass(SampleSource<S> source, SampleFilter filter) {
    this.source = source;
    this.filter = filter;
  }

  /**
   * Asks for the selected samples of some events. Fails if the input lacks what the filter needs.
   *
   * @param events by their numbers in the input; null for every sample, with a weight of 1
   * @param newCollector is called once for each thread
   * @return the collectors, after the pass. There is at least one. Which of them saw which sample
   *     varies, so their merge must be associative and commutative.
   */
  public <C extends Collector<S>> Supplier<List<C>> add(
      @Nullable BitSet events, Supplier<C> newCollector) {
    if (hasRun) {
      throw new IllegalStateException("the samples of " + source.name() + " have been read");
    }
    if (selection == null) {
      selection = new Selection(filter, source);
    }
    Request<C> request = new Request<>(events, newCollector);
    requests.add(request);
    return request;
  }

  /** Reads the samples, unless that has been done or nobody wants them. */
  public void run() {
    Selection selected = selection;
    if (hasRun || selected == null) {
      return;
    }
    hasRun = true;
    boolean weighed = false;
    for (Request<?> request : requests) {
      weighed |= request.events != null;
    }
    source.read(weighed, () -> new Worker(selected));
  }

  private final class Request<C extends Collector<S>> implements Supplier<List<C>> {
    private final @Nullable BitSet events;
    private final Supplier<C> newCollector;
    private final List<C> collectors = new ArrayList<>();

    Request(@Nullable BitSet events, Supplier<C> newCollector) {
      this.events = events;
      this.newCollector = newCollector;
    }

    Feed<S> newFeed(@Nullable Feed<S> next) {
      collectors.add(newCollector.get());
      return new Feed<>(events, collectors.getLast(), next);
    }

    @Override
    public List<C> get() {
      run();
      return collectors;
    }
  }

  /** One thread's collectors, as a chain: the quick compiler does not inline a list's methods. */
  private record Feed<S>(@Nullable BitSet events, Collector<S> collector, @Nullable Feed<S> next) {}

  private final class Worker implements Consumer<S> {
    private final Selection selected;
    private @Nullable Feed<S> first;

    Worker(Selection selected) {
      this.selected = selected;
      for (Request<?> request : requests.reversed()) {
        first = request.newFeed(first);
      }
    }

    @Override
    public void accept(S sample) {
      boolean passes = selected.accepts(sample);
      for (Feed<S> feed = first; feed != null; feed = feed.next) {
        long weight =
            !passes ? SampleView.NO_WEIGHT : feed.events == null ? 1 : sample.weightIn(feed.events);
        if (weight == SampleView.NO_WEIGHT) {
          feed.collector.leftOut(sample);
        } else {
          feed.collector.collect(sample, weight);
        }
      }
    }
  }
}
