package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.parallel.Parallel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Reads several inputs at once. That is quicker than sharing each among the threads, since much of
 * an input's work is for one thread. Results and messages still come in the order of the inputs.
 */
final class SideBySide {
  /** Each has its own code image and tables in memory. */
  private static final int MOST_AT_ONCE = 4;

  private SideBySide() {}

  static <T> void read(
      RecordingReader reader,
      List<Path> inputs,
      BiFunction<RecordingReader, Path, T> work,
      Consumer<T> user) {
    int atOnce = Math.min(Math.min(reader.options().threads(), MOST_AT_ONCE), inputs.size());
    if (atOnce <= 1) {
      inputs.forEach(input -> user.accept(work.apply(reader, input)));
      return;
    }
    List<Diagnostics> messages =
        inputs.stream().map(_ -> reader.diagnostics().holdingBack()).toList();
    Deque<Diagnostics> held = new ArrayDeque<>(messages);
    try {
      Parallel.inOrder(
          atOnce,
          atOnce + 1,
          inputs.size(),
          i -> work.apply(reader.forOneOf(atOnce, messages.get(i)), inputs.get(i)),
          result -> {
            held.remove().release();
            user.accept(result);
          });
    } finally {
      if (!held.isEmpty()) {
        held.remove().release(); // what the input that failed had said before
      }
    }
  }
}
