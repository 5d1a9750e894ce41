package dev.footfall.internal.jitdump;

import dev.footfall.FootfallException;
import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a dump's history in another format, and tells what that format cannot hold. */
@SuppressWarnings("EnumOrdinal") // it only indexes an array
public final class DumpConverter {
  /** The zeros that stand for a function's missing code are held in memory. */
  private static final long LARGEST_BLANK = 16 << 20;

  /** Zeros, and functions that are repeated where they move, may add this much to any dump. */
  private static final long FREE_GROWTH = 1 << 30;

  private static final int MAX_RATIO = 100;

  private enum Loss {
    UNLOADS("unload", "cannot be held, so that code stays until something overwrites it"),
    MOVES("move", "became an unload and a load"),
    REUSE("function", "shared an address with another, and no time tells them apart"),
    CODE("function", "lost the code bytes"),
    BLANK_CODE("function", "had no code bytes, and got zeros"),
    LINES("line table", "cannot be held"),
    COLUMNS("line table", "lost the columns"),
    UNWIND("unwind record", "cannot be held"),
    UNKNOWN("record", "of a kind that footfall does not know got left out"),
    OVERSIZED("function", "had too large a size, and got left out");

    final String noun;
    final String fate;

    Loss(String noun, String fate) {
      this.noun = noun;
      this.fate = fate;
    }
  }

  private final JitDump dump;
  private final JitFormat format;
  private final boolean dropsTimes;
  private final DumpEncoder encoder;
  private final ByteSink sink;
  private final LiveCode live = new LiveCode();

  private final long[] losses = new long[Loss.values().length];

  /** It is filled only if an event may come back to a function. */
  private final Map<JitFunction, JitFunction> renumbered = new HashMap<>();

  private final boolean movesOrUnloads;
  private long nextIndex;

  // The last lines that were decoded, which are wanted for the losses and again for the output.
  private @Nullable JitFunction decoded;
  private JitLines decodedLines = JitLines.EMPTY;

  private DumpConverter(JitDump dump, JitFormat format, int pid) {
    this.dump = dump;
    this.format = format;
    movesOrUnloads = dump.movesOrUnloads();
    DumpHeader source = dump.header();
    dropsTimes = format == JitFormat.OPROFILE_DUMP && source.countsCycles();
    encoder =
        DumpEncoder.of(
            new DumpHeader(
                format,
                source.target(),
                source.order(),
                pid,
                timeOf(dump.firstTime()),
                source.countsCycles(),
                DumpHeader.OWN_SIGNATURE));
    sink = new ByteSink(source.order());
  }

  /** Converts; {@code pid} is the process that a perf jitdump is to name. */
  public static void convert(
      CodeHistory history, JitFormat format, int pid, OutputStream out, Diagnostics diagnostics)
      throws IOException {
    JitDump dump = history.dump();
    if (dump.header().format() == JitFormat.PERF_MAP && format != JitFormat.PERF_MAP) {
      throw new FootfallException(
          dump.name() + ": a perf map has neither times nor code, so it cannot become a dump");
    }
    DumpConverter converter = new DumpConverter(dump, format, pid);
    converter.write(history.events(), out);
    converter.reportLosses(diagnostics);
    converter.reportClock(diagnostics);
    if (format == JitFormat.PERF_JITDUMP && pid == DumpNames.NO_PID) {
      diagnostics.warn(dump.name() + ": names no process, so the result has pid 0; give --pid");
    }
  }

  private void write(List<CodeEvent> events, OutputStream out) throws IOException {
    dump.records().forEach(record -> count(Loss.UNKNOWN, record instanceof JitRecord.Unknown));
    encoder.open(sink);
    long room = FREE_GROWTH + MAX_RATIO * dump.content().size();
    for (CodeEvent event : events) {
      if (isOversized(event.function())) {
        count(Loss.OVERSIZED, event instanceof CodeEvent.Loaded);
        continue;
      }
      write(event);
      room -= sink.size();
      if (room < 0) {
        throw new FootfallException(
            dump.name()
                + ": would grow more than "
                + MAX_RATIO
                + " times as a "
                + DumpNames.title(format));
      }
      sink.writeTo(out);
      sink.clear();
    }
    if (!dump.records().isEmpty() && dump.records().getLast() instanceof JitRecord.Close close) {
      encoder.close(timeOf(close.time()), sink);
    }
    sink.writeTo(out);
  }

  private boolean isOversized(JitFunction function) {
    boolean blank = format == JitFormat.PERF_JITDUMP && function.code().size() == 0;
    return Long.compareUnsigned(
            function.size(), blank ? LARGEST_BLANK : DumpEncoder.MAX_FUNCTION_SIZE)
        > 0;
  }

  private void write(CodeEvent event) {
    long time = timeOf(event.time());
    JitFunction function =
        movesOrUnloads
            ? renumbered.computeIfAbsent(event.function(), this::renumber)
            : renumber(event.function());
    boolean wasLive =
        !(event instanceof CodeEvent.Unloaded) || live.startingAt(event.address()) == function;
    CodeEvent converted =
        switch (event) {
          case CodeEvent.Loaded _ -> new CodeEvent.Loaded(time, function, event.address());
          case CodeEvent.Moved moved ->
              new CodeEvent.Moved(time, function, moved.from(), event.address());
          case CodeEvent.Unloaded _ -> new CodeEvent.Unloaded(time, function, event.address());
        };
    countLosses(converted);
    if (format == JitFormat.OPROFILE_DUMP) {
      // OProfile expects to be told that code has gone before its address is used again.
      for (LiveCode.Placed old : live.apply(converted)) {
        encoder.event(new CodeEvent.Unloaded(time, old.function(), old.address()), sink);
      }
    } else if (format == JitFormat.PERF_MAP && !(event instanceof CodeEvent.Unloaded)) {
      count(Loss.REUSE, !live.put(event.address(), function).isEmpty());
    }
    if (wasLive) {
      encoder.event(converted, sink);
    }
  }

  /** perf names a file after each function's index, so no two may share one. */
  private JitFunction renumber(JitFunction function) {
    return new JitFunction(
        function.load().withIndex(nextIndex++), function.unwind(), () -> linesOf(function));
  }

  private JitLines linesOf(JitFunction function) {
    if (!function.equals(decoded)) {
      decodedLines = function.lines();
      decoded = function;
    }
    return decodedLines;
  }

  private void countLosses(CodeEvent event) {
    count(Loss.UNLOADS, event instanceof CodeEvent.Unloaded && format != JitFormat.OPROFILE_DUMP);
    count(Loss.MOVES, event instanceof CodeEvent.Moved && format == JitFormat.OPROFILE_DUMP);
    if (event instanceof CodeEvent.Loaded) {
      JitFunction function = event.function();
      List<JitLines.Row> rows = function.lines().rows();
      JitRecord.Unwind unwind = function.unwind();
      count(Loss.CODE, format == JitFormat.PERF_MAP && function.code().size() > 0);
      count(
          Loss.BLANK_CODE,
          format == JitFormat.PERF_JITDUMP && function.code().size() < function.size());
      count(Loss.LINES, format == JitFormat.PERF_MAP && !rows.isEmpty());
      count(Loss.COLUMNS, format == JitFormat.OPROFILE_DUMP && hasColumns(rows));
      count(
          Loss.UNWIND,
          format != JitFormat.PERF_JITDUMP && unwind != null && unwind.ehFrame().size() > 0);
    }
  }

  private static boolean hasColumns(List<JitLines.Row> rows) {
    for (JitLines.Row row : rows) {
      if (row.column() != 0) {
        return true;
      }
    }
    return false;
  }

  private void count(Loss loss, boolean happened) {
    losses[loss.ordinal()] += happened ? 1 : 0;
  }

  private long timeOf(long time) {
    return dropsTimes ? 0 : time;
  }

  private void reportLosses(Diagnostics diagnostics) {
    for (Loss loss : Loss.values()) {
      if (losses[loss.ordinal()] > 0) {
        tell(diagnostics, Text.count(losses[loss.ordinal()], loss.noun) + " " + loss.fate);
      }
    }
  }

  private void reportClock(Diagnostics diagnostics) {
    JitDump.Clock clock = dump.clock();
    if (clock != JitDump.Clock.NONE && (format == JitFormat.PERF_MAP || dropsTimes)) {
      tell(diagnostics, "the records' times cannot be held");
    } else if (format == JitFormat.OPROFILE_DUMP && clock == JitDump.Clock.MONOTONIC) {
      tell(
          diagnostics,
          "times are cut to whole seconds, and stay on the monotonic clock,"
              + " which footfall follows and OProfile does not");
    } else if (format == JitFormat.PERF_JITDUMP && clock == JitDump.Clock.WALL) {
      tell(diagnostics, "times stay on the wall clock, which footfall follows and perf does not");
    }
  }

  private void tell(Diagnostics diagnostics, String loss) {
    diagnostics.warn(dump.name() + " to " + DumpNames.title(format) + ": " + loss);
  }
}
