package dev.footfall.trace;

import dev.footfall.internal.analysis.jit.JitOptions;
import dev.footfall.internal.analysis.recording.ReadOptions;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.trace.PacketWalk;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.analysis.trace.TraceOptions;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.RawCode;
import dev.footfall.internal.model.trace.TraceListing;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.pt.Erratum;
import dev.footfall.internal.pt.TraceConfig;
import dev.footfall.internal.symbols.SymbolPaths;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads raw Intel PT traces and those in a perf.data. A perf.data names its own code and processor.
 * Sections of code that are given here lie over those, and later ones over earlier ones. An input
 * that cannot be used at all is a {@link dev.footfall.FootfallException}. Not thread-safe.
 */
public final class TraceReader {
  private final List<TraceOptions.Code> code = new ArrayList<>();
  private final List<Path> jitFiles = new ArrayList<>();
  private final List<Path> symbolDirs = new ArrayList<>();
  private final List<TraceConfig.AddressRange> filters = new ArrayList<>();
  private @Nullable Set<Erratum> errata;
  private TraceConfig.@Nullable Rates rates;
  private int threads = Parallel.defaultThreads();

  /** A reader that knows only what its input says. */
  public TraceReader() {}

  /** Adds an ELF file that ran {@code bias} bytes above its link-time addresses. */
  public TraceReader elf(Path file, long bias) {
    code.add(new TraceOptions.Elf(file, bias));
    return this;
  }

  /** Adds a file that is all machine code. */
  public TraceReader raw(Path file, long address) {
    code.add(new TraceOptions.Raw(file, address));
    return this;
  }

  /** Adds code that lies in memory, for every process. It must not change during a decoding. */
  public TraceReader memory(String name, MemorySegment bytes, long address) {
    code.add(new TraceOptions.Dated(mapping(name, bytes, address), null, CodeImage.ALWAYS));
    return this;
  }

  /**
   * Adds code that one process had from some time on. A raw trace's process is 0, and times are as
   * {@link TraceListener#time} gives them.
   */
  public TraceReader memory(String name, MemorySegment bytes, long address, int pid, long from) {
    code.add(new TraceOptions.Dated(mapping(name, bytes, address), pid, from));
    return this;
  }

  /** Adds the code of a JIT dump. For a raw trace, its times should be TSC readings. */
  public TraceReader jit(Path dump) {
    jitFiles.add(dump);
    return this;
  }

  /** Also looks in this directory for the binaries that a perf.data names. */
  public TraceReader symbolDir(Path directory) {
    symbolDirs.add(directory);
    return this;
  }

  /** Works around the errata of the processor with this CPUID family and model. */
  public TraceReader cpu(int family, int model) {
    errata = Erratum.of(family, model);
    return this;
  }

  /**
   * Says how to read MTC and CYC packets. Without it, a raw trace has only its TSC packets' times.
   *
   * @param mtcPeriod as the trace was configured, from 0 to 15
   * @param tscTicks EBX of CPUID leaf 0x15
   * @param crystalTicks EAX of that leaf
   * @param nominalRatio the maximum non-turbo ratio, or 0 if unknown
   */
  public TraceReader clocks(int mtcPeriod, int tscTicks, int crystalTicks, int nominalRatio) {
    if (mtcPeriod < 0 || mtcPeriod > TraceConfig.Rates.LONGEST_MTC_PERIOD) {
      throw new IllegalArgumentException("an MTC period is from 0 to 15, not " + mtcPeriod);
    }
    rates = new TraceConfig.Rates(mtcPeriod, tscTicks, crystalTicks, nominalRatio);
    return this;
  }

  /** Says that tracing was limited to these addresses, both included. May be repeated. */
  public TraceReader addressFilter(long first, long last) {
    filters.add(new TraceConfig.AddressRange(first, last));
    return this;
  }

  /** Decodes on this many threads. The default is one for each core; the result is the same. */
  public TraceReader threads(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("at least one thread is needed, not " + count);
    }
    threads = count;
    return this;
  }

  /** Tells {@code listener} the flow of a file, and returns the warnings about it. */
  public List<String> decode(Path input, TraceListener listener) {
    return decode(TraceInput.open(reader(), input, options()), listener);
  }

  /** As {@link #decode(Path, TraceListener)}, for a trace that lies in memory. */
  public List<String> decode(MemorySegment trace, TraceListener listener) {
    String name = "trace";
    return decode(
        TraceInput.read(reader(), Path.of(name), bytesOf(name, trace), options()), listener);
  }

  /** Hands over a file's packets, which needs no code, and returns the warnings about it. */
  public List<String> packets(Path input, Consumer<TracePacket> action) {
    TraceInput trace = TraceInput.open(reader(), input, options());
    TraceListing.Packets listing =
        (offset, name, fields) -> action.accept(new TracePacket(offset, name, fields));
    PacketWalk.list(trace.trace(), false, listing, trace.diagnostics());
    return warnings(trace);
  }

  private static List<String> decode(TraceInput trace, TraceListener listener) {
    trace.decode(SampleFilter.ALL, new ListenerAdapter(listener));
    return warnings(trace);
  }

  private static List<String> warnings(TraceInput trace) {
    return trace.diagnostics().messages().stream().map(Diagnostics.Message::text).toList();
  }

  private RecordingReader reader() {
    SymbolPaths paths = new SymbolPaths(null, symbolDirs);
    ReadOptions read = new ReadOptions(paths, null, new JitOptions(jitFiles, false), threads);
    return new RecordingReader(read, new Diagnostics());
  }

  private TraceOptions options() {
    return new TraceOptions(List.copyOf(code), errata, rates, List.copyOf(filters), null);
  }

  private static Mapping mapping(String name, MemorySegment bytes, long address) {
    return Mapping.ofCode(address, bytes.byteSize(), new RawCode(bytesOf(name, bytes)));
  }

  /** What lies on the heap, or belongs to one thread, must be copied. */
  private static Bytes bytesOf(String name, MemorySegment bytes) {
    boolean shared =
        bytes.isNative() && bytes.isAccessibleBy(Thread.ofVirtual().unstarted(() -> {}));
    return shared ? Bytes.of(name, bytes) : Bytes.of(name, bytes.toArray(ValueLayout.JAVA_BYTE));
  }
}
