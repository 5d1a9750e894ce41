package dev.footfall.internal.jitdump;

/** Something that happened to a function. */
public sealed interface CodeEvent {
  long time();

  JitFunction function();

  /** Where the function is from now on or, for an unload, where it was. */
  long address();

  record Loaded(long time, JitFunction function, long address) implements CodeEvent {}

  record Moved(long time, JitFunction function, long from, long address) implements CodeEvent {}

  record Unloaded(long time, JitFunction function, long address) implements CodeEvent {}
}
