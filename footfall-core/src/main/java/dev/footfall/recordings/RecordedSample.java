package dev.footfall.recordings;

import dev.footfall.internal.model.script.ListedSample;
import dev.footfall.internal.model.script.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** One sample. Immutable, so it may be kept. */
public final class RecordedSample {
  private final String event;
  private final ListedSample.Origin origin;
  private final long period;
  private final List<Site> sites = new ArrayList<>();
  private final List<Long> addresses = new ArrayList<>();

  RecordedSample(ListedSample sample) {
    event = sample.event().name();
    origin = sample.origin();
    period = sample.period();
    for (int level = 0; level < sample.depth(); level++) {
      sites.add(sample.site(level));
      addresses.add(sample.address(level));
    }
  }

  /** The name of its event. */
  public String event() {
    return event;
  }

  /** The name of its thread. */
  public String comm() {
    return origin.command();
  }

  /** Its process. */
  public long pid() {
    return origin.pid();
  }

  /** Its thread. */
  public long tid() {
    return origin.tid();
  }

  /** In nanoseconds, on the recording's clock. */
  public long time() {
    return origin.time();
  }

  /** The number of events that it stands for. */
  public long period() {
    return period;
  }

  /** The run-time addresses of its stack, innermost first. Empty without the field {@code ip}. */
  public List<Long> addresses() {
    return Collections.unmodifiableList(addresses);
  }

  /** The functions at those addresses, inlined ones too, with {@code [unknown]} for the unnamed. */
  public List<String> functions() {
    return sites.stream()
        .flatMap(site -> site.levels().stream())
        .map(level -> Objects.requireNonNullElse(level.function(), "[unknown]"))
        .toList();
  }

  /** Its thread, time, event and functions, for people. */
  @Override
  public String toString() {
    return comm() + " " + tid() + " " + time() + " " + event + " " + functions();
  }
}
