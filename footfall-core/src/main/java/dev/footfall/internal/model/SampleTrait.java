package dev.footfall.internal.model;

import dev.footfall.FootfallException;

/** What an input may tell of a sample besides its event and its code, and a filter may ask for. */
public enum SampleTrait {
  PROCESS("process ids", "--pid"),
  THREAD("thread ids", "--tid"),
  THREAD_NAME("thread names", "--comm"),
  CPU("CPU numbers", "--cpu"),
  CGROUP("cgroups", "--cgroup"),
  CONTAINER("cgroups", "--container"),
  TIME("times", "--time");

  private final String noun;
  private final String option;

  SampleTrait(String noun, String option) {
    this.noun = noun;
    this.option = option;
  }

  /** The error for a filter on an input that lacks this. */
  public FootfallException missingFrom(String input) {
    return new FootfallException(
        input + ": its samples have no " + noun + ", so " + option + " cannot apply");
  }
}
