package dev.footfall.jit;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.jitdump.CodeHistory;
import dev.footfall.internal.jitdump.DumpConverter;
import dev.footfall.internal.jitdump.DumpListing;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.jitdump.JitElf;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The code of a dump or perf map: all of it, or what was live at one moment. Not thread-safe. */
public final class JitCode {
  /** What was read, and the reader's options. */
  static final class Source {
    final Path input;
    final CodeHistory history;
    final int pid;
    final boolean lines;

    Source(Path input, CodeHistory history, int pid, boolean lines) {
      this.input = input;
      this.history = history;
      this.pid = pid;
      this.lines = lines;
    }
  }

  private static final int NANOS_DIGITS = 9;

  private final Source source;
  private final CodeHistory history;
  private final @Nullable Long moment;
  private final CallContext context;

  JitCode(Source source, @Nullable Long moment, CallContext context) {
    this.source = source;
    this.history = source.history;
    this.moment = moment;
    this.context = context;
  }

  /** The format of the input. */
  public JitFormat format() {
    return history.dump().header().format();
  }

  /** Only the code that was live at a reading of the dump's clock, in nanoseconds or cycles. */
  public JitCode at(long time) {
    return new JitCode(source, time, context);
  }

  /**
   * As {@link #at(long)}, for seconds as a listing shows them, {@code +SECONDS} from the first
   * record, or {@code end}.
   *
   * @throws IllegalArgumentException for any other text
   */
  public JitCode at(String time) {
    if (time.equals("end")) {
      return at(Long.MAX_VALUE);
    }
    if (!time.matches("\\+?([0-9]{1,19}(\\.[0-9]*)?|\\.[0-9]+)")) {
      throw new IllegalArgumentException("'" + time + "' is not SECONDS, +SECONDS or 'end'");
    }
    JitDump dump = history.dump();
    long reading =
        new BigDecimal(time)
            .movePointRight(dump.clock() == JitDump.Clock.CYCLES ? 0 : NANOS_DIGITS)
            .add(BigDecimal.valueOf(time.startsWith("+") ? dump.firstTime() : 0))
            .min(BigDecimal.valueOf(Long.MAX_VALUE))
            .longValue();
    if (dump.clock() == JitDump.Clock.NONE) {
      context.diagnostics().warn(source.input + ": has no times, so this is the code at its end");
    } else if (reading < dump.firstTime()) {
      context
          .diagnostics()
          .warn(source.input + ": starts after that time; write +" + time + " to count from there");
    }
    return at(reading);
  }

  /** Every function as it was loaded, oldest first; after {@link #at}, the live ones by address. */
  public List<GeneratedFunction> functions() {
    if (moment != null) {
      return history.liveAt(moment).all().stream()
          .map(placed -> new GeneratedFunction(placed.function(), placed.address()))
          .toList();
    }
    return history.events().stream()
        .filter(event -> event instanceof CodeEvent.Loaded)
        .map(event -> new GeneratedFunction(event.function(), event.address()))
        .toList();
  }

  /** What was lost, damaged or guessed so far, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /**
   * Writes a listing for people to a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void writeListing(Path file) {
    context.write(file, FileKind.REPORT, this::list);
  }

  /** Writes a listing for people to a stream, and leaves it open. */
  public void writeListing(OutputStream out) throws IOException {
    context.write(out, this::list);
  }

  /**
   * Writes ELF with the code, symbols and lines to a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void writeElf(Path file) {
    context.write(file, FileKind.PROGRAM, this::link);
  }

  /** Writes ELF with the code, symbols and lines to a stream, and leaves it open. */
  public void writeElf(OutputStream out) throws IOException {
    context.write(out, this::link);
  }

  /**
   * Converts the whole input, whatever moment was chosen. The file appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, would replace an input, or is a dump while
   *     the input is a perf map
   */
  public void write(JitFormat format, Path file) {
    FileKind kind = format == JitFormat.PERF_MAP ? FileKind.REPORT : FileKind.JIT_DUMP;
    context.write(file, kind, converted(format, String.valueOf(file.getFileName())));
  }

  /** Converts the whole input to a stream, and leaves that open. */
  public void write(JitFormat format, OutputStream out) throws IOException {
    context.write(out, converted(format, ""));
  }

  private void list(OutputStream out) throws IOException {
    DumpListing listing = new DumpListing(history.dump(), source.lines, out);
    if (moment == null) {
      listing.writeRecords(history);
    } else {
      listing.writeLive(history.liveAt(moment));
    }
  }

  private void link(OutputStream out) throws IOException {
    if (moment == null) {
      JitElf.writeAll(history, out, context.diagnostics());
    } else {
      JitElf.writeLive(history, moment, out, context.diagnostics());
    }
  }

  private OutputFile.Content converted(JitFormat format, String fileName) {
    requireNonNull(format);
    int known = source.pid != DumpNames.NO_PID ? source.pid : history.dump().header().pid();
    int pid = known != DumpNames.NO_PID ? known : DumpNames.pidInAnyName(fileName);
    return out -> DumpConverter.convert(history, format, pid, out, context.diagnostics());
  }
}
