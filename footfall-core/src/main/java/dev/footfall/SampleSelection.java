package dev.footfall;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which samples count. Every reader of samples takes one through {@code select}, and copies it.
 * Each option but the event may be repeated, to keep more. Not thread-safe.
 */
public final class SampleSelection {
  private final List<Long> pids = new ArrayList<>();
  private final List<Long> tids = new ArrayList<>();
  private final List<String> comms = new ArrayList<>();
  private final List<String> times = new ArrayList<>();
  private final List<Integer> cpus = new ArrayList<>();
  private final List<String> cgroups = new ArrayList<>();
  private final List<String> containers = new ArrayList<>();
  private @Nullable String event;

  /** All samples. */
  public SampleSelection() {}

  /** Keeps only this event. */
  public SampleSelection event(String name) {
    event = requireNonNull(name);
    return this;
  }

  /** The event, if one was chosen. */
  public Optional<String> event() {
    return Optional.ofNullable(event);
  }

  /** Keeps only this process. Samples whose process is unknown have -1. */
  public SampleSelection pid(long pid) {
    pids.add(pid);
    return this;
  }

  /** The chosen processes; empty for all. */
  public List<Long> pids() {
    return List.copyOf(pids);
  }

  /** Keeps only this thread. */
  public SampleSelection tid(long tid) {
    tids.add(tid);
    return this;
  }

  /** The chosen threads; empty for all. */
  public List<Long> tids() {
    return List.copyOf(tids);
  }

  /**
   * Keeps only threads with this name, in which {@code *} is any text and {@code ?} any character.
   */
  public SampleSelection comm(String name) {
    comms.add(requireNonNull(name));
    return this;
  }

  /** The chosen names of threads; empty for all. */
  public List<String> comms() {
    return List.copyOf(comms);
  }

  /**
   * Keeps only this cgroup and those below it. In its path, {@code *} is any text and {@code ?} any
   * character. An input that does not tell the cgroup is then refused.
   */
  public SampleSelection cgroup(String path) {
    cgroups.add(requireNonNull(path));
    return this;
  }

  /** The chosen cgroups; empty for all. */
  public List<String> cgroups() {
    return List.copyOf(cgroups);
  }

  /** Keeps only the containers whose ids start so. They are known by their {@link #cgroup}. */
  public SampleSelection container(String id) {
    containers.add(requireNonNull(id));
    return this;
  }

  /** The chosen containers; empty for all. */
  public List<String> containers() {
    return List.copyOf(containers);
  }

  /** Keeps only what ran on this CPU. An input that does not tell the CPU is then refused. */
  public SampleSelection cpu(int number) {
    if (number < 0) {
      throw new IllegalArgumentException(number + " is no CPU");
    }
    cpus.add(number);
    return this;
  }

  /** The chosen CPUs; empty for all. */
  public List<Integer> cpus() {
    return List.copyOf(cpus);
  }

  /**
   * Keeps only a range of time as perf spells it: a share such as {@code 10%-30%}, or {@code
   * START,END} in the recording's seconds. {@code select} refuses any other text with an {@link
   * IllegalArgumentException}.
   */
  public SampleSelection time(String range) {
    times.add(requireNonNull(range));
    return this;
  }

  /** The chosen ranges of time; empty for all. */
  public List<String> times() {
    return List.copyOf(times);
  }
}
