package dev.footfall.internal.capture.events;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns what the rings held into the records of a recording: at the rate that was asked for, and on
 * our clock.
 */
final class Delivery {
  private final Drain drain;
  private final int timeFromEnd;
  private final RecordPatch patch = new RecordPatch();

  private @Nullable ShortTasks shortTasks;
  private @Nullable TimeAccount account;

  private long toldShed;
  private boolean stopped;

  /** {@code timeFromEnd} is where a record that is no sample has its time. */
  Delivery(Drain drain, int timeFromEnd) {
    this.drain = drain;
    this.timeFromEnd = timeFromEnd;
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
      drain.take(counted);
    } else {
      ObjLongConsumer<Bytes> filtered = (bytes, offset) -> fair.filter(bytes, offset, counted);
      drain.take(filtered);
      if (!stopped) {
        fair.endRound(() -> drain.take(filtered));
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

  private ObjLongConsumer<Bytes> onOurClock(ObjLongConsumer<Bytes> action) {
    return (bytes, offset) ->
        action.accept(
            patch.load(bytes, offset).shiftTimes(TimeNamespace.OWN_OFFSET, timeFromEnd).bytes, 0);
  }
}
