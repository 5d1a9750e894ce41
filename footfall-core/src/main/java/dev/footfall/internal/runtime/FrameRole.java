package dev.footfall.internal.runtime;

/** What a function means in the stack of a wait or of an allocation. */
public enum FrameRole {
  /** The program's own code, which is what wanted the wait or the object. */
  PROGRAM,
  /** A part of a runtime or of its standard library, and none of the following. */
  LIBRARY,
  /** An interpreter's way from one function to the next, which tells a reader nothing. */
  GLUE,
  /** Runs a pool's tasks, so the program's code that it calls is at work. */
  RUNS_TASK,
  TAKES_LOCK,
  /** Waits for something that it has asked for, such as a future's value. */
  AWAITS_RESULT,
  /** Waits for another thread's signal, which may be a result or may be new work. */
  AWAITS_CONDITION,
  /** Takes from a queue, which holds work unless the thread is deep in some. */
  AWAITS_ITEM,
  /** Waits until there is something to do. */
  AWAITS_WORK,
  /** Sleeps, by whatever system call. */
  SLEEPS
}
