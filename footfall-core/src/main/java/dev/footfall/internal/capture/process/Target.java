package dev.footfall.internal.capture.process;

/** A process to record, with all its threads and descendants. */
public sealed interface Target permits Child, Target.Running {
  int pid();

  /** A process that was running before the recording. It may be this one. */
  record Running(int pid) implements Target {}
}
