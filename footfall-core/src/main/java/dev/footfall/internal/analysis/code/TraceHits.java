package dev.footfall.internal.analysis.code;

import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.FlowListener;
import dev.footfall.internal.flow.trace.Run;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.image.Mapping;
import java.util.ArrayList;
import java.util.List;

/** Counts a processor trace as {@link Hits}, in which every instruction that ran is a sample. */
final class TraceHits implements FlowListener {
  private static final int MOST_TALLIES = 1 << 19;

  /** A run's count, with the process and the time in which it first ran. */
  private static final class Tally {
    final Run run;
    final int pid;
    final long time;
    long count = 1;

    Tally(Run run, int pid, long time) {
      this.run = run;
      this.pid = pid;
      this.time = time;
    }
  }

  private final TraceInput input;
  private final Hits hits = new Hits(new Places());
  private final List<Tally> tallies = new ArrayList<>();
  private int pid;
  private long time = Long.MAX_VALUE;

  private TraceHits(TraceInput input) {
    this.input = input;
  }

  static Hits count(TraceInput input, SampleFilter filter) {
    TraceHits counter = new TraceHits(input);
    input.decode(filter, counter);
    counter.flush();
    return counter.hits;
  }

  @Override
  public boolean wantsTime() {
    return true;
  }

  @Override
  public void time(long now) {
    time = now;
  }

  @Override
  public void thread(ThreadId thread) {
    pid = thread.pid();
  }

  @Override
  public void run(Run run) {
    if (run.memo() instanceof Tally tally) {
      tally.count++;
      return;
    }
    if (tallies.size() == MOST_TALLIES) {
      flush();
    }
    tallies.add(new Tally(run, pid, time));
    run.setMemo(tallies.getLast());
  }

  private void flush() {
    for (Tally tally : tallies) {
      for (int i = 0; i < tally.run.size(); i++) {
        addBlock(tally, i);
      }
      tally.run.setMemo(null);
    }
    tallies.clear();
  }

  private void addBlock(Tally tally, int index) {
    DecodedBlock block = tally.run.block(index);
    long count = tally.count;
    long address = block.address();
    for (int i = 0; i < block.instructions(); address += block.sizeOf(i++)) {
      hits.add(place(tally, block.mapping(), address), count, count);
    }
    int last = place(tally, block.mapping(), block.last());
    hits.runs.add(place(tally, block.mapping(), block.address()), last, count);
    Mapping next = tally.run.nextMapping(index);
    if (tally.run.branches(index) && next != null) {
      hits.branches.add(last, place(tally, next, tally.run.next(index)), count);
    }
  }

  private int place(Tally tally, Mapping mapping, long address) {
    int place = hits.places.intern(mapping.object(), mapping.offsetOf(address));
    if (!hits.hasSeen(place)) {
      long moment = input.momentOf(tally.time);
      hits.see(place, new Hits.Sighting(place, tally.pid, moment, address));
    }
    return place;
  }
}
