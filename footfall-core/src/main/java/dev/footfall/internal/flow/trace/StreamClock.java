package dev.footfall.internal.flow.trace;

/** The time that the decoder of one chunk has reached, and whose turn on the CPU it has begun. */
final class StreamClock {
  private final TimeBase timeBase;
  private final Trace.Segment segment;
  private final Schedule schedule;
  private boolean isSet;
  private long time;
  private long highTscBits;
  private int turn = -1;
  private long turnEnd = Long.MIN_VALUE;

  StreamClock(TimeBase timeBase, SegmentPart chunk) {
    this.timeBase = timeBase;
    segment = chunk.segment();
    schedule = chunk.stream().schedule();
  }

  /** Takes the first reading, which may be only a guess. Packets give the low bits of the TSC. */
  void begin(long tsc) {
    highTscBits = segment.highBitsOf(tsc);
    time = timeBase.timeOf(highTscBits + tsc);
  }

  void set(long tsc) {
    time = timeBase.timeOf(highTscBits + tsc);
    isSet = true;
  }

  /** Whether a packet has given the time. */
  boolean isSet() {
    return isSet;
  }

  long time() {
    return time;
  }

  boolean hasTurn() {
    return turn >= 0;
  }

  boolean isTurnOver() {
    return time >= turnEnd;
  }

  Tape.Turn takeTurn() {
    turn = schedule.turnAt(time);
    turnEnd = schedule.end(turn);
    return new Tape.Turn(thread(), time);
  }

  ThreadId thread() {
    return schedule.thread(turn);
  }
}
