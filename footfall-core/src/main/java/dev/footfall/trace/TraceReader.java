package dev.footfall.trace;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.SampleSelection;
import dev.footfall.inspect.Syntax;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.trace.PacketWalk;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.analysis.trace.TraceOptions;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.flow.trace.GapLog;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.RawCode;
import dev.footfall.internal.model.trace.TraceListing;
import dev.footfall.internal.pt.Erratum;
import dev.footfall.internal.pt.TraceConfig;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads raw Intel PT traces and those in a perf.data. A perf.data names its own code and processor.
 * Sections of code that are given here lie over those, and later ones over earlier ones. An input
 * that cannot be used at all is a {@link dev.footfall.FootfallException}. Not thread-safe.
 */
public final class TraceReader {
  /** The MTC period that perf records with, unless it is told another. */
  public static final int USUAL_MTC_PERIOD = TraceConfig.Rates.USUAL_MTC_PERIOD;

  /** The longest MTC period that a processor can be given. */
  public static final int LONGEST_MTC_PERIOD = TraceConfig.Rates.LONGEST_MTC_PERIOD;

  private final List<TraceOptions.Code> code = new ArrayList<>();
  private final ReadSettings settings = new ReadSettings();
  private final List<TraceConfig.AddressRange> filters = new ArrayList<>();
  private @Nullable Set<Erratum> errata;
  private TraceConfig.@Nullable Rates rates;
  private @Nullable Path binary;
  private @Nullable Syntax syntax;
  private boolean json;
  private boolean names;
  private boolean timestamps;
  private boolean demangle = true;

  /** A reader that knows only what its input says. */
  public TraceReader() {}

  /** Also looks for code in these places, which must exist. May be repeated. */
  public TraceReader sources(CodeSources places) {
    settings.add(places);
    return this;
  }

  /**
   * Keeps only the flow of these threads and times. An event other than the trace is an {@link
   * IllegalArgumentException}.
   */
  public TraceReader select(SampleSelection samples) {
    if (!samples.event().map(TraceReader::isTraceEvent).orElse(true)) {
      throw new IllegalArgumentException(samples.event().orElseThrow() + " is no processor trace");
    }
    settings.add(samples);
    return this;
  }

  /** Whether an event of this name is the one that holds a trace. */
  public static boolean isTraceEvent(String name) {
    return TraceInput.namesTrace(requireNonNull(name));
  }

  /** Adds an ELF file that ran at its link-time addresses. */
  public TraceReader elf(Path file) {
    return elf(file, 0);
  }

  /** Adds an ELF file that ran {@code bias} bytes above its link-time addresses. */
  public TraceReader elf(Path file, long bias) {
    code.add(new TraceOptions.Elf(requireNonNull(file), bias));
    return this;
  }

  /** Adds a file that is all machine code. */
  public TraceReader raw(Path file, long address) {
    code.add(new TraceOptions.Raw(requireNonNull(file), address));
    return this;
  }

  /**
   * Adds code that lies in memory, for every process. It must stay alive and unchanged for as long
   * as this reader and its blocks are used.
   */
  public TraceReader memory(String name, MemorySegment bytes, long address) {
    code.add(new TraceOptions.Dated(mapping(name, bytes, address), null, CodeImage.ALWAYS));
    return this;
  }

  /**
   * Adds code that one process had from some time on. A raw trace's process is 0, and times are as
   * {@link TraceListener#time} gives them.
   */
  public TraceReader memory(String name, MemorySegment bytes, long address, long pid, long from) {
    code.add(new TraceOptions.Dated(mapping(name, bytes, address), Arguments.id(pid), from));
    return this;
  }

  /** Adds the code of a JIT dump. For a raw trace, its times should be TSC readings. */
  public TraceReader jit(Path file) {
    settings.addJit(file);
    return this;
  }

  /** Also looks in this directory for the binaries that a perf.data names. May be repeated. */
  public TraceReader symbolDir(Path directory) {
    settings.addSymbolDir(directory);
    return this;
  }

  /** Looks first in this copy of the recorded machine's file system. */
  public TraceReader symfs(Path directory) {
    settings.setSymfs(directory);
    return this;
  }

  /** Keeps only the flow of this process. May be repeated, to keep several. */
  public TraceReader pid(long pid) {
    settings.addPid(pid);
    return this;
  }

  /** Works around the errata of the processor with this CPUID family and model. */
  public TraceReader cpu(int family, int model) {
    errata = Erratum.of(family, model);
    return this;
  }

  /** Works around no errata, whichever processor a recording names. */
  public TraceReader noErrata() {
    errata = Set.of();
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
    return clocks(mtcPeriod, (long) tscTicks, (long) crystalTicks, nominalRatio);
  }

  /** As {@link #clocks(int, int, int, int)}, for ticks that fill all 32 bits of their registers. */
  public TraceReader clocks(int mtcPeriod, long tscTicks, long crystalTicks, int nominalRatio) {
    Arguments.within("an MTC period", mtcPeriod, 0, TraceConfig.Rates.LONGEST_MTC_PERIOD);
    if ((tscTicks | crystalTicks | nominalRatio) < 0) {
      throw new IllegalArgumentException("a ratio of clocks cannot be negative");
    }
    rates = new TraceConfig.Rates(mtcPeriod, tscTicks, crystalTicks, nominalRatio);
    return this;
  }

  /** Says that tracing was limited to these addresses, both included. May be repeated. */
  public TraceReader addressFilter(long first, long last) {
    if (Long.compareUnsigned(first, last) > 0) {
      throw new IllegalArgumentException("an address filter cannot end before it starts");
    }
    filters.add(new TraceConfig.AddressRange(first, last));
    return this;
  }

  /**
   * Names the binary whose {@link TraceFormat#COUNTS} are written. A raw trace with no other code
   * is taken to have run it.
   */
  public TraceReader binary(Path file) {
    binary = requireNonNull(file);
    return this;
  }

  /** Whether the summary is written as JSON. The default is false. */
  public TraceReader json(boolean enabled) {
    json = enabled;
    return this;
  }

  /** Whether listings name each instruction or block. The default is false. */
  public TraceReader names(boolean enabled) {
    names = enabled;
    return this;
  }

  /** Spells out each instruction of {@link TraceFormat#INSTRUCTIONS}. */
  public TraceReader disassemble(Syntax chosen) {
    syntax = requireNonNull(chosen);
    return this;
  }

  /** Whether listings show the time, whenever it changes. The default is false. */
  public TraceReader timestamps(boolean enabled) {
    timestamps = enabled;
    return this;
  }

  /** Whether written C++ and Rust names are demangled. The default is true. */
  public TraceReader demangle(boolean enabled) {
    demangle = enabled;
    return this;
  }

  /** Decodes on this many threads. The default is one for each core; the result is the same. */
  public TraceReader threads(int count) {
    settings.setThreads(count);
    return this;
  }

  /** Whether a damaged input is a failure instead of a warning. The default is false. */
  public TraceReader strict(boolean enabled) {
    settings.setStrict(enabled);
    return this;
  }

  /** Opens a raw trace, a perf.data or a pack, to be counted or written. */
  public ProcessorTrace open(Path input) {
    requireNonNull(input);
    CallContext context = settings.newCall();
    RecordingReader reader = settings.newReader(context.diagnostics());
    return new ProcessorTrace(
        context.read(() -> TraceInput.open(reader, input, options())),
        reader,
        settings.filter(),
        new TraceStyle(json, names, demangle, syntax, timestamps, binary),
        context);
  }

  /** Tells {@code listener} the flow of a raw trace, a perf.data or a pack. */
  public TraceResult decode(Path input, TraceListener listener) {
    return read(reader -> TraceInput.open(reader, input, options()), flowTo(listener));
  }

  /** As {@link #decode(Path, TraceListener)}, for an input that lies in memory. */
  public TraceResult decode(MemorySegment input, TraceListener listener) {
    return read(reader -> open(reader, input), flowTo(listener));
  }

  /** Hands over an input's packets in order, which needs no code. */
  public TraceResult packets(Path input, Consumer<? super TracePacket> listener) {
    return read(reader -> TraceInput.open(reader, input, options()), packetsTo(listener));
  }

  /** As {@link #packets(Path, Consumer)}, for an input that lies in memory. */
  public TraceResult packets(MemorySegment input, Consumer<? super TracePacket> listener) {
    return read(reader -> open(reader, input), packetsTo(listener));
  }

  private TraceResult read(
      Function<RecordingReader, TraceInput> opener, Function<TraceInput, GapLog> walk) {
    CallContext context = settings.newCall();
    RecordingReader reader = settings.newReader(context.diagnostics());
    GapLog gaps = context.read(() -> walk.apply(opener.apply(reader)));
    return new TraceResult(gaps, context.warnings());
  }

  private TraceInput open(RecordingReader reader, MemorySegment input) {
    String name = "trace";
    return TraceInput.read(reader, Path.of(name), bytesOf(name, input), options());
  }

  private Function<TraceInput, GapLog> flowTo(TraceListener listener) {
    ListenerAdapter adapter = new ListenerAdapter(requireNonNull(listener));
    return trace -> trace.decode(settings.filter(), adapter);
  }

  private static Function<TraceInput, GapLog> packetsTo(Consumer<? super TracePacket> listener) {
    requireNonNull(listener);
    TraceListing.Packets listing =
        (offset, name, fields) -> listener.accept(new TracePacket(offset, name, fields));
    return trace -> PacketWalk.list(trace.trace(), false, listing, trace.diagnostics());
  }

  private TraceOptions options() {
    return new TraceOptions(List.copyOf(code), errata, rates, List.copyOf(filters), binary);
  }

  private static Mapping mapping(String name, MemorySegment bytes, long address) {
    return Mapping.ofCode(
        address, bytes.byteSize(), new RawCode(bytesOf(requireNonNull(name), bytes)));
  }

  /** What lies on the heap, or belongs to one thread, must be copied. */
  private static Bytes bytesOf(String name, MemorySegment bytes) {
    boolean shared =
        bytes.isNative() && bytes.isAccessibleBy(Thread.ofVirtual().unstarted(() -> {}));
    return shared ? Bytes.of(name, bytes) : Bytes.of(name, bytes.toArray(ValueLayout.JAVA_BYTE));
  }
}
