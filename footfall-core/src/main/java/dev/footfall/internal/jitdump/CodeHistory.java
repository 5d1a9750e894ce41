package dev.footfall.internal.jitdump;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.agent.JitFormat;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A dump's records joined into functions, with their lines and unwind data, that come, move and go.
 *
 * @param functions one for each load, in the order of the file
 * @param events oldest first. A close record makes no event: code may run on after its writer has
 *     stopped.
 */
public record CodeHistory(JitDump dump, List<JitFunction> functions, List<CodeEvent> events) {
  /** Corrects what the writers with these dialects get wrong. */
  public static CodeHistory of(JitDump dump, List<DumpDialect> dialects, Diagnostics diagnostics) {
    List<LineDecoder.Table> tables = pairLines(dump);
    Replay replay =
        new Replay(dump, tables, dialects, new LineDecoder(dump, tables, dialects, diagnostics));
    dump.records().forEach(replay::accept);
    if (replay.strays > 0) {
      diagnostics.warn(
          dump.name()
              + ": ignored "
              + Text.count(replay.strays, "record")
              + " that moved or unloaded code which the dump never loaded");
    }
    replay.events.sort((a, b) -> Long.compare(a.time(), b.time())); // .NET's times run backwards
    return new CodeHistory(dump, replay.functions, replay.events);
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
   * because LLVM's ORC writes all the line records of a batch before all its loads. The pairs are
   * in the order of their loads.
   */
  private static List<LineDecoder.Table> pairLines(JitDump dump) {
    boolean linesFirst = dump.header().format() == JitFormat.PERF_JITDUMP;
    List<LineDecoder.Table> pairs = new ArrayList<>();
    LongObjectHashMap<JitRecord.LineInfo> waiting = new LongObjectHashMap<>();
    for (JitRecord record : linesFirst ? dump.records() : dump.records().reversed()) {
      if (record instanceof JitRecord.LineInfo lines) {
        if (linesFirst || !waiting.containsKey(lines.codeAddress())) { // the newest table wins
          waiting.put(lines.codeAddress(), lines);
        }
      } else if (record instanceof JitRecord.Load load && !waiting.isEmpty()) {
        JitRecord.LineInfo lines = waiting.remove(load.codeAddress());
        if (lines != null) {
          pairs.add(new LineDecoder.Table(load, lines));
        }
      }
    }
    return linesFirst ? pairs : pairs.reversed();
  }

  private static final class Replay {
    final List<LineDecoder.Table> tables;
    final boolean tracksPlaces;
    final List<DumpDialect> dialects;
    final LineDecoder decoder;
    final List<JitFunction> functions = new ArrayList<>();
    final List<CodeEvent> events = new ArrayList<>();
    final LongObjectHashMap<CodeEvent> latestByAddress = new LongObjectHashMap<>();
    final LongObjectHashMap<CodeEvent> latestByIndex = new LongObjectHashMap<>();
    JitRecord.@Nullable Unwind unwind;
    int nextTable;
    long strays;

    Replay(
        JitDump dump,
        List<LineDecoder.Table> tables,
        List<DumpDialect> dialects,
        LineDecoder decoder) {
      this.dialects = dialects;
      this.tables = tables;
      this.decoder = decoder;
      tracksPlaces = dump.movesOrUnloads();
    }

    @SuppressWarnings("ReferenceEquality") // two loads may have equal fields
    @Nullable Supplier<JitLines> linesOf(JitRecord.Load load) {
      if (nextTable == tables.size() || tables.get(nextTable).load() != load) {
        return null;
      }
      LineDecoder.Table table = tables.get(nextTable++);
      LineDecoder lines = decoder; // so that the function does not keep this replay alive
      return () -> lines.decode(table.load(), table.info());
    }

    void accept(JitRecord record) {
      if (record instanceof JitRecord.Load load) {
        JitFunction function = new JitFunction(load, unwind, linesOf(load), dialects);
        unwind = null;
        functions.add(function);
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
      if (!tracksPlaces) {
        return;
      }
      latestByIndex.put(event.function().load().index(), event);
      if (event.function().size() != 0 || !latestByAddress.containsKey(event.address())) {
        latestByAddress.put(event.address(), event);
      }
    }
  }
}
