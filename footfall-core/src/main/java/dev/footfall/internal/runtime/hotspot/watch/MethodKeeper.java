package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.Lifetime;
import dev.footfall.internal.runtime.hotspot.LiveMethod;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import dev.footfall.internal.runtime.hotspot.watch.Placements.Placed;

/** Keeps the journal true about the methods of one JVM's interpreted frames. */
final class MethodKeeper {
  private final int pid;
  private final HotSpot jvm;
  private final Reuse reuse;
  private final JournalWriter journal;
  private final Round round;
  private final Placements<LiveMethod> handles;
  private final Placements<LiveMethod> bodies;

  MethodKeeper(int pid, long loadTime, HotSpot jvm, JournalWriter journal, Round round) {
    this.pid = pid;
    this.jvm = jvm;
    this.journal = journal;
    this.round = round;
    reuse = jvm.reuse();
    handles = new Placements<>(loadTime, gone -> journal.methodGone(pid, gone.seenAt, gone.start));
    // A frame leads to its bytecode only through the handle.
    bodies = new Placements<>(loadTime, _ -> {});
  }

  /** {@code handle} may be any number. */
  void keep(long handle) {
    LiveMethod method = jvm.liveMethodAt(handle);
    Placed<LiveMethod> known = handles.at(handle);
    if (method == null) {
      if (known != null) {
        handles.vacate(known);
        round.lose();
      }
      return;
    }
    Bytecodes code = method.code();
    Placed<LiveMethod> body = bodies.at(code.entry());
    // The same method at both ends proves nothing if its class may have gone and come back.
    if (known != null
        && body != null
        && known.value.equals(method)
        && body.value.equals(method)
        && known.seenAt >= reuse.unbrokenSince(method.lifetime())) {
      known.seenAt = Math.max(known.seenAt, round.now);
      body.seenAt = known.seenAt;
      return;
    }
    // Even a permanent method may have taken the place of one that was unloaded.
    boolean archived = method.lifetime() == Lifetime.ARCHIVED;
    long from = archived ? Reuse.ALWAYS : reuse.methodsSince(Lifetime.UNLOADABLE);
    from = bodies.place(method, code.entry(), code.start() + code.size(), from, round.now).from;
    from = handles.place(method, handle, handle + 1, from, round.now).from;
    journal.bytecodes(pid, from, code);
    round.placedFrom(from);
  }

  void checkAll() {
    for (Placed<LiveMethod> known : handles.all()) {
      keep(known.start);
    }
  }

  /** Ends each method that may not have lasted until the JVM's exit. */
  void closeAtExit() {
    for (Placed<LiveMethod> known : handles.all()) {
      if (!reuse.keepsMethodSeenAt(known.seenAt, known.value.lifetime())) {
        handles.vacate(known);
      }
    }
  }
}
