package dev.footfall.agent;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.jitdump.DumpEncoder;
import dev.footfall.internal.jitdump.DumpHeader;
import dev.footfall.internal.jitdump.DumpMachine;
import dev.footfall.internal.jitdump.JitFunction;
import dev.footfall.internal.jitdump.JitLines;
import dev.footfall.internal.jitdump.JitRecord;
import dev.footfall.internal.jitdump.LiveCode;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.Host;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Announces generated machine code to profilers.
 *
 * {@snippet :
 * try (JitAgent agent = JitAgent.open(JitFormat.PERF_JITDUMP)) {
 *   agent.load("square", address, code, List.of(new SourceLine(0, "square.toy", 3)));
 *   // run the code
 *   agent.unload(address);
 * }
 * }
 *
 * <p>Announce code before it first runs. Any number of threads may call one agent. A call's records
 * are whole and in the file when it returns, so they survive a crash. A failed write throws {@link
 * FootfallException}, leaves the earlier records readable and changes nothing, so the call may be
 * repeated. After {@link #close}, calls throw {@link IllegalStateException}.
 *
 * <p>The agent keeps a copy of each live function's bytes and lines, because some formats need them
 * again. It runs on Linux, on x86-64 and AArch64, and needs {@code --enable-native-access}.
 */
public final class JitAgent implements AutoCloseable {
  private static final int MAJOR_VERSION = 1;
  private static final int MINOR_VERSION = 0;

  private final Object lock = new Object();
  private final int pid = Host.processId();
  private final Clock clock;
  private final Path path;
  private final DumpEncoder encoder;
  private final DumpFile file;
  private final Arena marker = Arena.ofShared();
  private LiveCode live = new LiveCode();
  private long nextIndex;
  private boolean closed;

  private JitAgent(JitFormat format, Path directory) {
    clock = format == JitFormat.OPROFILE_DUMP ? Clock.REALTIME : Clock.MONOTONIC;
    path = directory.resolve(format.fileName(pid));
    encoder =
        DumpEncoder.of(
            DumpHeader.forWriting(
                format, DumpMachine.host(), ByteOrder.nativeOrder(), pid, clock.nanoseconds()));
    file = DumpFile.create(path);
    try {
      write(encoder::open);
      if (format != JitFormat.PERF_MAP) {
        file.mark(marker);
      }
    } catch (FootfallException e) {
      file.close();
      throw e;
    }
  }

  /**
   * Opens an agent that writes where profilers look: a perf map in {@code /tmp}, and a dump in the
   * directory that {@code JITDUMPDIR} names, or else in the working directory.
   *
   * @throws FootfallException as {@link #open(JitFormat, Path)} does
   */
  public static JitAgent open(JitFormat format) {
    String dumps = System.getenv().getOrDefault("JITDUMPDIR", "");
    return open(format, Path.of(format == JitFormat.PERF_MAP ? "/tmp" : dumps));
  }

  /**
   * Opens an agent that writes a new file, which only this user may read, in {@code directory}. A
   * file that an earlier process with the same id left there is replaced.
   *
   * @throws FootfallException if the file cannot be made, a link has its name, this process has
   *     written it before, or a dump's file system is mounted {@code noexec}, which prevents the
   *     mapping by which recordings refer to it
   */
  public static JitAgent open(JitFormat format, Path directory) {
    return new JitAgent(requireNonNull(format), directory);
  }

  /** The major version of this interface, which grows when a change could break a caller. */
  public static int majorVersion() {
    return MAJOR_VERSION;
  }

  /** The minor version of this interface, which grows when something is added. */
  public static int minorVersion() {
    return MINOR_VERSION;
  }

  /** The file that this agent writes. */
  public Path file() {
    return path;
  }

  /**
   * Announces a function without its bytes, so that it can be named but not disassembled. It
   * replaces every function that it overlaps.
   *
   * @throws IllegalArgumentException if the name is blank or holds a NUL, or the size is negative
   *     or above 256 MiB
   */
  public void load(String name, long address, long size) {
    load(name, address, size, Bytes.EMPTY, List.of());
  }

  /** As {@link #load(String, long, long)}, with the function's machine code, which is copied. */
  public void load(String name, long address, byte[] code) {
    load(name, address, code, List.of());
  }

  /** As {@link #load(String, long, byte[])}, with a table as {@link #lines} takes it. */
  public void load(String name, long address, byte[] code, List<SourceLine> lines) {
    load(name, address, code.length, Bytes.of(name, code), lines);
  }

  /**
   * Sets the line table, in any order, of the function that starts at {@code address}. A perf
   * jitdump has to repeat the function for this, so prefer to give the lines with the load.
   *
   * @throws IllegalArgumentException if no function starts there, or an offset is outside it
   */
  public void lines(long address, List<SourceLine> lines) {
    synchronized (lock) {
      JitFunction old = functionAt(address);
      CodeEvent.Loaded event = loaded(old.name(), address, old.size(), old.code(), lines);
      write(out -> encoder.lines(event, out));
      live.apply(new CodeEvent.Unloaded(event.time(), old, address));
      live.apply(event);
    }
  }

  /**
   * Announces that the function which starts at {@code from} now starts at {@code to}, with its
   * lines. It replaces every function that it overlaps there.
   *
   * @throws IllegalArgumentException if no function starts at {@code from}
   */
  public void move(long from, long to) {
    synchronized (lock) {
      announce(new CodeEvent.Moved(clock.nanoseconds(), functionAt(from), from, to));
    }
  }

  /**
   * Announces that the function which starts at {@code address} is gone, and does nothing if none
   * does. Only OProfile's dump records this; in the others a name lasts until it is replaced.
   */
  public void unload(long address) {
    synchronized (lock) {
      requireOpen();
      JitFunction function = live.startingAt(address);
      if (function != null) {
        announce(new CodeEvent.Unloaded(clock.nanoseconds(), function, address));
      }
    }
  }

  /** Ends the file, which stays for the profiler to read. Does nothing the second time. */
  @Override
  public void close() {
    synchronized (lock) {
      if (closed) {
        return;
      }
      closed = true;
      live = new LiveCode();
      try (marker) {
        write(out -> encoder.close(clock.nanoseconds(), out));
      } finally {
        file.close();
      }
    }
  }

  private void load(String name, long address, long size, Bytes code, List<SourceLine> lines) {
    if (name.isBlank() || name.indexOf(0) >= 0) {
      throw new IllegalArgumentException("a function's name cannot be blank or hold a NUL");
    }
    if (size < 0 || size > DumpEncoder.MAX_FUNCTION_SIZE) {
      throw new IllegalArgumentException(name + " cannot have " + size + " bytes");
    }
    synchronized (lock) {
      requireOpen();
      announce(loaded(name, address, size, code, lines));
    }
  }

  /** The time is read under the lock, so that the file is in time order. */
  private CodeEvent.Loaded loaded(
      String name, long address, long size, Bytes code, List<SourceLine> lines) {
    List<JitLines.Row> rows = new ArrayList<>();
    for (SourceLine line : lines) {
      if (line.offset() >= size) {
        throw new IllegalArgumentException(line + " is outside the " + size + " bytes of " + name);
      }
      rows.add(new JitLines.Row(line.offset(), line.file(), line.line(), 0));
    }
    long time = clock.nanoseconds();
    JitRecord.Load record =
        new JitRecord.Load(
            time, pid, Host.threadId(), address, address, size, nextIndex++, name, code);
    return new CodeEvent.Loaded(
        time, new JitFunction(record, null, () -> new JitLines(rows)), address);
  }

  private void announce(CodeEvent event) {
    write(out -> encoder.event(event, out));
    live.apply(event);
  }

  private void write(Consumer<ByteSink> records) {
    ByteSink out = new ByteSink(ByteOrder.nativeOrder());
    records.accept(out);
    file.append(out.toArray());
  }

  private JitFunction functionAt(long address) {
    requireOpen();
    JitFunction function = live.startingAt(address);
    if (function == null) {
      throw new IllegalArgumentException("no function starts at " + Text.hex(address));
    }
    return function;
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException(path + " is closed");
    }
  }
}
