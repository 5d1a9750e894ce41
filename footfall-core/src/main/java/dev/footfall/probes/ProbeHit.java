package dev.footfall.probes;

import dev.footfall.internal.probe.Hit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** One firing of a probe. Immutable, so a listener may keep it. */
public final class ProbeHit {
  private final Hit hit;

  ProbeHit(Hit hit) {
    this.hit = hit;
  }

  /** Where it fired. */
  public ProbeSite site() {
    return new ProbeSite(hit.probe(), hit.site());
  }

  /** The process. */
  public long pid() {
    return hit.pid();
  }

  /** The thread. */
  public long tid() {
    return hit.tid();
  }

  /** In nanoseconds, on the clock of {@link System#nanoTime}. */
  public long time() {
    return hit.time();
  }

  /**
   * The arguments by name, in the order of the spec. Each is a {@code Long}, a {@code Double}, a
   * {@code String} or a {@code List} of numbers. One without a value at this site is absent.
   */
  public Map<String, Object> arguments() {
    Map<String, Object> arguments = new LinkedHashMap<>();
    for (int i = 0; i < hit.arguments().size(); i++) {
      Object value = hit.arguments().get(i);
      if (value != null) {
        arguments.put(hit.probe().fields().get(i).name(), value);
      }
    }
    return Collections.unmodifiableMap(arguments);
  }

  /** One line for people, as {@code footfall probe --trace} prints it. */
  public String toText() {
    return hit.describe();
  }

  /** Its site and arguments, for people. */
  @Override
  public String toString() {
    return site() + " " + arguments();
  }
}
