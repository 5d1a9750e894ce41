package dev.footfall.internal.jitdump;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A dump's records joined into functions, with their lines and unwind data, that come, move and go.
 *
 * @param events oldest first. A close is none: code may run on after its writer has stopped.
 */
public record CodeHistory(JitDump dump, List<CodeEvent> events) {
  public static CodeHistory of(JitDump dump, Diagnostics diagnostics) {
    Map<JitRecord.Load, JitRecord.LineInfo> lines = pairLines(dump);
    Replay replay = new Replay(lines, new LineDecoder(dump, lines, diagnostics));
    for (JitRecord record : dump.records()) {
      replay.accept(record);
    }
    if (replay.strays > 0) {
      diagnostics.warn(
          dump.name()
              + ": ignored "
              + Text.count(replay.strays, "record")
              + " that moved or unloaded code which the dump never loaded");
    }
    replay.events.sort(Comparator.comparingLong(CodeEvent::time)); // .NET's times run backwards
    return new CodeHistory(dump, replay.events);
  }

  /** The code after all events up to and at {@code time}. */
  public LiveCode liveAt(long time) {
    LiveCode live = new LiveCode();
    for (CodeEvent event : events) {
      if (event.time() <= time) {
        live.apply(event);
      }
    }
    return live;
  }

  /**
   * perf's line records precede their loads and OProfile's follow them. They are paired by address,
   * because LLVM's ORC writes all the line records of a batch before all its loads.
   */
  private static Map<JitRecord.Load, JitRecord.LineInfo> pairLines(JitDump dump) {
    boolean linesFirst = dump.header().format() == DumpFormat.PERF;
    IdentityHashMap<JitRecord.Load, JitRecord.LineInfo> pairs = new IdentityHashMap<>();
    LongObjectHashMap<JitRecord.LineInfo> waiting = new LongObjectHashMap<>();
    for (JitRecord record : linesFirst ? dump.records() : dump.records().reversed()) {
      if (record instanceof JitRecord.LineInfo lines) {
        if (linesFirst || !waiting.containsKey(lines.codeAddress())) { // the newest table wins
          waiting.put(lines.codeAddress(), lines);
        }
      } else if (record instanceof JitRecord.Load load && !waiting.isEmpty()) {
        JitRecord.LineInfo lines = waiting.remove(load.codeAddress());
        if (lines != null) {
          pairs.put(load, lines);
        }
      }
    }
    return pairs;
  }

  private static final class Replay {
    final Map<JitRecord.Load, JitRecord.LineInfo> lines;
    final LineDecoder decoder;
    final List<CodeEvent> events = new ArrayList<>();
    final LongObjectHashMap<CodeEvent> latestByAddress = new LongObjectHashMap<>();
    final LongObjectHashMap<CodeEvent> latestByIndex = new LongObjectHashMap<>();
    JitRecord.@Nullable Unwind unwind;
    long strays;

    Replay(Map<JitRecord.Load, JitRecord.LineInfo> lines, LineDecoder decoder) {
      this.lines = lines;
      this.decoder = decoder;
    }

    void accept(JitRecord record) {
      if (record instanceof JitRecord.Load load) {
        JitRecord.LineInfo info = lines.get(load);
        JitFunction function =
            new JitFunction(load, unwind, info == null ? null : () -> decoder.decode(load, info));
        unwind = null;
        place(new CodeEvent.Loaded(load.time(), function, load.address()));
      } else if (record instanceof JitRecord.Unwind next) {
        unwind = next;
      } else if (record instanceof JitRecord.Move move) {
        move(move);
      } else if (record instanceof JitRecord.Unload unload) {
        unload(unload);
      }
    }

    void move(JitRecord.Move move) {
      CodeEvent before = latestByIndex.get(move.index());
      if (before == null || before.address() != move.from()) {
        before = latestByAddress.get(move.from()); // not every writer numbers its functions
      }
      if (before == null) {
        strays++;
        return;
      }
      if (before.equals(latestByAddress.get(move.from()))) {
        latestByAddress.remove(move.from());
      }
      long time = Math.max(move.time(), before.time());
      place(new CodeEvent.Moved(time, before.function(), move.from(), move.to()));
    }

    void unload(JitRecord.Unload unload) {
      CodeEvent before = latestByAddress.remove(unload.address());
      if (before == null) {
        strays++;
        return;
      }
      long time = Math.max(unload.time(), before.time());
      events.add(new CodeEvent.Unloaded(time, before.function(), unload.address()));
    }

    void place(CodeEvent event) {
      events.add(event);
      latestByIndex.put(event.function().load().index(), event);
      if (event.function().size() != 0 || !latestByAddress.containsKey(event.address())) {
        latestByAddress.put(event.address(), event);
      }
    }
  }
}
