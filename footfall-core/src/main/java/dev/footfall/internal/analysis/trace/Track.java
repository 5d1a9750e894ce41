package dev.footfall.internal.analysis.trace;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.model.trace.Timeline;

/**
 * Gives one thread's calls and returns their times. Many come between two readings of the clock, so
 * they wait for the second, and are then spread out by the instructions that ran between them.
 */
final class Track {
  private static final int BEGIN = 0;
  private static final int END = 1;
  private static final int INSTANT = 2;
  private static final int MOST_WAITING = 1 << 17;

  /** A clock that goes back by more than this was not corrected: another trace has begun. */
  private static final long LARGEST_CORRECTION = 1000;

  private static final long NO_READING = Long.MIN_VALUE;

  private final Timeline timeline;

  /** Pairs: the instructions since the last reading, then a name and a kind. */
  private final LongArrayList waiting = new LongArrayList();

  private int number = -1;
  private long instructions;
  private long reading = NO_READING;
  private long shift;

  /** The time at the last reading, and the latest that was given to anything. */
  private long start;

  private long latest;
  private double timeAnInstruction = 1;

  Track(Timeline timeline) {
    this.timeline = timeline;
  }

  boolean isDeclared() {
    return number >= 0;
  }

  void declare(int track) {
    number = track;
  }

  void ran(int count) {
    instructions += count;
  }

  void begin(int name) {
    add(BEGIN, name);
  }

  void end() {
    add(END, 0);
  }

  void instant(int name) {
    add(INSTANT, name);
  }

  void time(long now) {
    if (reading != NO_READING && now < reading - LARGEST_CORRECTION) {
      finish();
      shift = start - now;
    } else if (reading != NO_READING && instructions > 0) {
      timeAnInstruction = (double) Math.max(0, now + shift - start) / instructions;
    }
    finish();
    reading = now;
    start = now + shift;
  }

  /** Lets out what is waiting, at the last pace that was measured. */
  void finish() {
    for (int i = 0; i < waiting.size(); i += 2) {
      latest = Math.max(latest, start + (long) (waiting.buffer[i] * timeAnInstruction));
      int name = (int) (waiting.buffer[i + 1] >>> Integer.SIZE);
      switch ((int) waiting.buffer[i + 1]) {
        case BEGIN -> timeline.begin(number, latest, name);
        case END -> timeline.end(number, latest);
        default -> timeline.instant(number, latest, name);
      }
    }
    waiting.elementsCount = 0;
    start += (long) (instructions * timeAnInstruction);
    instructions = 0;
  }

  private void add(int kind, int name) {
    waiting.add(instructions, (long) name << Integer.SIZE | kind);
    if (waiting.size() >= MOST_WAITING) {
      finish();
    }
  }
}
