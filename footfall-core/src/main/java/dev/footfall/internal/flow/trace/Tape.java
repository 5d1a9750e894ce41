package dev.footfall.internal.flow.trace;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.pt.PacketEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A decoded part of a trace: run numbers, with marks for all else. Written once, played once. */
final class Tape {
  private static final int CAPACITY = 1 << 18;
  private static final int MOST_MARKS = 1 << 15;
  private static final int TIME = -1;
  private static final int MARK = -2;
  private static final int END = -3;

  /** A thread gets the CPU, or still has it at the start of a chunk. */
  record Turn(ThreadId thread, long time) {}

  private int[] entries = new int[1 << 12];
  private int size;
  private int limit = CAPACITY;
  private final LongArrayList times = new LongArrayList();
  private final List<Object> marks = new ArrayList<>();
  private Run[] runs = {};

  private int position;
  private int nextTime;
  private int nextMark;

  void clear() {
    size = 0;
    limit = CAPACITY;
    times.elementsCount = 0;
    marks.clear();
    position = 0;
    nextTime = 0;
    nextMark = 0;
  }

  /** The number of the run that was just added. */
  int lastRun() {
    return entries[size - 1];
  }

  boolean hasRoom() {
    return size < limit;
  }

  /** Asks for a new tape after the current packet. */
  void close() {
    limit = 0;
  }

  /** Ends the writing, with the runs that the numbers stand for. */
  void finish(Run[] numbered) {
    runs = numbered;
    reserve(0);
    entries[size] = END;
  }

  /** Makes {@link #entries} long enough for {@code count} more, and one to spare. */
  void reserve(int count) {
    if (size + count >= entries.length) {
      entries = Arrays.copyOf(entries, 2 * (size + count));
    }
  }

  /** For a writer that adds run numbers itself, and then calls {@link #setSize}. */
  int[] entries() {
    return entries;
  }

  int size() {
    return size;
  }

  void setSize(int newSize) {
    size = newSize;
  }

  /** The empty run takes no room. */
  void addRun(int run) {
    reserve(1);
    entries[size] = run;
    size += (run | -run) >>> (Integer.SIZE - 1);
  }

  /** Of times in a row only the first and the last matter: they bound the runs on either side. */
  void addTime(long time) {
    if (size >= 2 && entries[size - 1] == TIME && entries[size - 2] == TIME) {
      times.set(times.size() - 1, time);
    } else {
      addRun(TIME);
      times.add(time);
    }
  }

  /** Adds an {@link PacketEvent}, a {@link FlowGap} or a {@link Turn}. */
  void addMark(Object mark) {
    addRun(MARK);
    marks.add(mark);
    if (marks.size() > MOST_MARKS) {
      close();
    }
  }

  boolean isPlayed() {
    return position == size;
  }

  /** When the turn that playing has stopped at begins; the least time if it is not at one. */
  long nextTurn() {
    return !isPlayed() && entries[position] == MARK && marks.get(nextMark) instanceof Turn turn
        ? turn.time
        : Long.MIN_VALUE;
  }

  /** Plays up to the end, or up to a turn that begins after {@code time}. */
  void play(FlowListener listener, long time, GapLog gaps) {
    while (true) {
      position = listener.runs(runs, entries, position);
      if (isPlayed() || nextTurn() > time) {
        return;
      }
      if (entries[position++] == TIME) {
        listener.time(times.get(nextTime++));
      } else {
        playMark(listener, marks.get(nextMark++), gaps);
      }
    }
  }

  private static void playMark(FlowListener listener, Object mark, GapLog gaps) {
    if (mark instanceof PacketEvent event) {
      listener.event(event);
    } else if (mark instanceof FlowGap gap) {
      gaps.add(gap);
      listener.gap(gap);
    } else if (mark instanceof Turn turn) {
      listener.thread(turn.thread);
    }
  }
}
