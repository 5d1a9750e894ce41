package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.InlineScope;
import dev.footfall.internal.runtime.hotspot.JavaMethod;
import dev.footfall.internal.runtime.hotspot.Lifetime;
import dev.footfall.internal.runtime.hotspot.LiveMethod;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import dev.footfall.internal.runtime.hotspot.journal.Outline;
import dev.footfall.internal.runtime.hotspot.watch.Placements.Placed;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Reads the methods of one JVM's interpreted frames, and proves that they are what ran. */
final class MethodKeeper {
  /** A method, and how much of it the current file has. */
  private static final class KeptMethod {
    final LiveMethod method;
    final BitSet writtenOffsets = new BitSet(0);
    int file = KeptBlob.NO_FILE;
    int outline;

    KeptMethod(LiveMethod method) {
      this.method = method;
    }
  }

  private final int pid;
  private final HotSpot jvm;
  private final Reuse reuse;
  private final JournalWriter journal;
  private final Round round;
  private final Placements<KeptMethod> handles;
  private final Placements<KeptMethod> bodies;

  MethodKeeper(int pid, long loadTime, HotSpot jvm, JournalWriter journal, Round round) {
    this.pid = pid;
    this.jvm = jvm;
    this.journal = journal;
    this.round = round;
    reuse = jvm.reuse();
    handles = new Placements<>(loadTime, this::tellGone);
    // A frame leads to its bytecode only through the handle.
    bodies = new Placements<>(loadTime, _ -> {});
  }

  /** Only a report that unwinds looks a handle up. */
  private void tellGone(Placed<KeptMethod> gone) {
    if (gone.value.file == journal.file() && journal.detail() == JournalWriter.Detail.ALL_CODE) {
      journal.methodGone(pid, gone.seenAt, gone.start);
    }
  }

  /** The method that had a handle at some time of this round, if that is proved. */
  @Nullable Bytecodes methodAt(long time, long handle) {
    Placed<KeptMethod> placed = find(handle);
    return placed == null || placed.from > time ? null : placed.value.method.code();
  }

  /** Gives the file the method with its lines. {@code handle} may be any number. */
  void keepWhole(long handle) {
    Placed<KeptMethod> placed = find(handle);
    if (placed != null && placed.value.file != journal.file()) {
      placed.value.file = journal.file();
      journal.bytecodes(pid, placed.from, placed.value.method.code());
    }
  }

  /** Gives the file the frame at an address, if it is in bytecode that {@link #methodAt} gave. */
  void keepName(long address) {
    Placed<KeptMethod> body = bodies.at(address);
    if (body == null) {
      return;
    }
    KeptMethod kept = body.value;
    JavaMethod method = kept.method.code().method();
    if (kept.file != journal.file()) {
      kept.file = journal.file();
      kept.writtenOffsets.clear();
      int size = (int) (body.end - body.start);
      kept.outline =
          journal.outline(
              pid,
              body.from,
              body.start,
              size,
              Outline.Kind.BYTECODE,
              method.frameAt(InlineScope.ENTRY, false));
    }
    int offset = (int) (address - body.start);
    if (!kept.writtenOffsets.get(offset)) {
      kept.writtenOffsets.set(offset);
      journal.place(kept.outline, offset, 1, kept.method.code().frames(offset));
    }
  }

  private @Nullable Placed<KeptMethod> find(long handle) {
    Placed<KeptMethod> known = handles.at(handle);
    if (round.exited || (known != null && known.seenAt >= round.now)) {
      return known;
    }
    LiveMethod method = jvm.liveMethodAt(handle);
    if (method == null) {
      if (known != null) {
        handles.vacate(known);
        round.lose();
      }
      return null;
    }
    Bytecodes code = method.code();
    Placed<KeptMethod> body = bodies.at(code.entry());
    // The same method at both ends proves nothing if its class may have gone and come back.
    if (known != null
        && body != null
        && known.value.method.equals(method)
        && body.value.method.equals(method)
        && known.seenAt >= reuse.unbrokenSince(method.lifetime())) {
      known.seenAt = Math.max(known.seenAt, round.now);
      body.seenAt = known.seenAt;
      return known;
    }
    // Even a permanent method may have taken the place of one that was unloaded.
    boolean archived = method.lifetime() == Lifetime.ARCHIVED;
    long from = archived ? Reuse.ALWAYS : reuse.methodsSince(Lifetime.UNLOADABLE);
    KeptMethod kept = new KeptMethod(method);
    from = bodies.place(kept, code.entry(), code.start() + code.size(), from, round.now).from;
    Placed<KeptMethod> placed = handles.place(kept, handle, handle + 1, from, round.now);
    round.placedFrom(placed.from);
    return placed;
  }

  void forgetBefore(long time) {
    handles.forgetBefore(time, _ -> false);
    bodies.forgetBefore(time, _ -> false);
  }

  void checkAll() {
    for (Placed<KeptMethod> known : handles.all()) {
      keepWhole(known.start);
    }
  }

  /** Ends each method that may not have lasted until the JVM's exit. */
  void closeAtExit() {
    for (Placed<KeptMethod> known : handles.all()) {
      if (!reuse.keepsMethodSeenAt(known.seenAt, known.value.method.lifetime())) {
        handles.vacate(known);
      }
    }
  }
}
