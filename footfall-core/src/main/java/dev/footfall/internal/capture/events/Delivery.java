package dev.footfall.internal.capture.events;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns what the rings held into the records of a recording: each sample once, as that of a
 * declared event, at the rate that was asked for, and on our clock.
 */
final class Delivery {
  private final Drain drain;
  private final int timeFromEnd;
  private final RecordPatch patch = new RecordPatch();
  private final Duplicates duplicates = new Duplicates();

  /** For the id of each breakpoint, that of the made-up event whose samples it takes. */
  private final LongLongHashMap guests = new LongLongHashMap();

  private @Nullable ShortTasks shortTasks;
  private @Nullable TimeAccount account;
  private int followed;
  private long toldShed;
  private boolean stopped;

  /** {@code timeFromEnd} is where a record that is no sample has its time. */
  Delivery(Drain drain, int timeFromEnd) {
    this.drain = drain;
    this.timeFromEnd = timeFromEnd;
  }

  void addCounter(long id, int event, int cpu) {
    duplicates.add(id, event, cpu);
  }

  void addGuest(long id, long ownerId) {
    guests.put(id, ownerId);
  }

  /** With one, no thread can have a counter twice. */
  void setThreadsFollowed(int count) {
    followed = count;
  }

  void countTimeIn(TimeAccount newAccount) {
    account = newAccount;
  }

  void thinWith(ShortTasks newShortTasks) {
    shortTasks = newShortTasks;
  }

  long longestRoundNanos() {
    return shortTasks == null ? Long.MAX_VALUE : shortTasks.longestRoundNanos();
  }

  /** Closes the clock for short tasks, for good. What it wrote is still delivered. */
  void stop() {
    stopped = true;
    if (shortTasks != null) {
      shortTasks.close();
    }
  }

  /** Shed samples are told as lost ones of the {@code first} event. */
  void deliver(ObjLongConsumer<Bytes> action, DeclaredEvent first) {
    ObjLongConsumer<Bytes> timed = TimeNamespace.OWN_OFFSET == 0 ? action : onOurClock(action);
    ObjLongConsumer<Bytes> counted =
        (bytes, offset) -> {
          if (account != null) {
            account.count(bytes, offset, shortTasks);
          }
          timed.accept(bytes, offset);
        };
    ShortTasks fair = shortTasks;
    if (fair == null) {
      drainRings(counted);
    } else {
      ObjLongConsumer<Bytes> filtered = (bytes, offset) -> fair.filter(bytes, offset, counted);
      drainRings(filtered);
      if (!stopped) {
        fair.endRound(() -> drainRings(filtered));
      }
    }
    long shed = drain.shed();
    if (shed > toldShed) {
      ByteSink body = new ByteSink().u64(first.ids().getFirst()).u64(shed - toldShed);
      new RecordEncoder(first, made -> action.accept(Bytes.of("record", made.toArray()), 0))
          .at(System.nanoTime())
          .other(RecordType.LOST, 0, -1, -1, body);
      toldShed = shed;
    }
  }

  private void drainRings(ObjLongConsumer<Bytes> action) {
    ObjLongConsumer<Bytes> once =
        (bytes, offset) -> {
          long owner = guests.isEmpty() ? 0 : guests.get(RecordPatch.idOf(bytes, offset));
          if (owner != 0) {
            if (!duplicates.includes(bytes, offset)) {
              action.accept(patch.load(bytes, offset).setId(owner).bytes, 0);
            }
          } else if ((followed == 1 && guests.isEmpty()) || !duplicates.includes(bytes, offset)) {
            action.accept(bytes, offset);
          }
        };
    drain.take(once);
  }

  private ObjLongConsumer<Bytes> onOurClock(ObjLongConsumer<Bytes> action) {
    return (bytes, offset) ->
        action.accept(
            patch.load(bytes, offset).shiftTimes(TimeNamespace.OWN_OFFSET, timeFromEnd).bytes, 0);
  }
}
