package dev.footfall.merge;

import dev.footfall.internal.analysis.merged.Facts;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stack with its names, its weight and where it is from. Immutable. */
public final class NamedStack {
  private final @Nullable String host;
  private final @Nullable Instant start;
  private final Metric metric;
  private final String thread;
  private final List<String> functions = new ArrayList<>();
  private final List<String> files = new ArrayList<>();
  private final long samples;
  private final long weight;

  NamedStack(Facts sources, StackProfile profile, int stack) {
    host = sources.onlyHost();
    start = sources.isOfOneDay() ? Instant.EPOCH.plusNanos(sources.start()) : null;
    metric = profile.metric();
    thread = profile.threads().get(profile.thread(stack)).command();
    samples = profile.samples(stack);
    weight = profile.weight(stack);
    for (int level = 0; level < profile.depth(stack); level++) {
      Location location = profile.locations().get(profile.location(stack, level));
      for (Frame frame : location.frames()) {
        functions.add(frame.function());
        files.add(location.file().path());
      }
    }
  }

  /** Empty if it is unknown, or the weight is a sum over several. */
  public Optional<String> host() {
    return Optional.ofNullable(host);
  }

  /** When its first source started. Empty unless all are known to have started on one UTC day. */
  public Optional<Instant> start() {
    return Optional.ofNullable(start);
  }

  /** Such as {@code cpu-clock} or {@code wall}. */
  public String event() {
    return metric.event();
  }

  /** Of the weight: {@code count}, {@code nanoseconds} or {@code bytes}. */
  public String unit() {
    return metric.unit();
  }

  /** The name of its thread, or of that thread's pool. */
  public String thread() {
    return thread;
  }

  /** The leaf first, with inlined functions. */
  public List<String> functions() {
    return Collections.unmodifiableList(functions);
  }

  /** The binary, kernel or JIT of each function. */
  public List<String> files() {
    return Collections.unmodifiableList(files);
  }

  /** How many samples had it. */
  public long samples() {
    return samples;
  }

  /** What they weigh together. */
  public long weight() {
    return weight;
  }
}
