package dev.footfall.internal.flow.trace.perf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.flow.trace.TimeBase;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TimeConversion;
import dev.footfall.internal.pt.Erratum;
import dev.footfall.internal.pt.TraceConfig;
import dev.footfall.internal.pt.TraceConfig.AddressRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an AUXTRACE_INFO record says. Older recordings lack the later words, which read as 0. */
final class TraceInfo {
  private static final int PMU_TYPE = 0;
  private static final int SWITCH_SOURCE = 7;
  private static final int SNAPSHOT = 8;
  private static final int PER_CPU = 9;
  private static final int MTC_PERIOD_MASK = 11;
  private static final int TSC_TICKS = 12;
  private static final int CRYSTAL_TICKS = 13;
  private static final int NOMINAL_RATIO = 15;
  private static final int FILTER_LENGTH = 16;
  private static final int FILTER = 17;

  private static final int SWITCHES_FROM_TRACEPOINT = 1;

  /** The processor has registers for this many. */
  private static final int MOST_FILTERS = 4;

  private final Bytes body;
  private final PerfData data;

  TraceInfo(Bytes body, PerfData data) {
    this.body = body;
    this.data = data;
  }

  boolean isSnapshot() {
    return word(SNAPSHOT) != 0;
  }

  boolean isPerCpu() {
    return word(PER_CPU) != 0;
  }

  boolean usesSchedulerTracepoint() {
    return word(SWITCH_SOURCE) == SWITCHES_FROM_TRACEPOINT;
  }

  /** Whether the kernel wrote a record for each switch, which is newer than the tracepoint. */
  boolean hasSwitchRecords() {
    return data.census().records().containsKey(RecordType.SWITCH)
        || data.census().records().containsKey(RecordType.SWITCH_CPU_WIDE);
  }

  TimeBase timeBase() {
    TimeConversion conversion = TimeConversion.ofTrace(body);
    return new TimeBase(conversion, conversion != null && data.isTimed());
  }

  TraceConfig config(CodeImage image) {
    TraceConfig.Rates rates =
        new TraceConfig.Rates(
            mtcPeriod(), word(TSC_TICKS), word(CRYSTAL_TICKS), (int) word(NOMINAL_RATIO) & 0xff);
    return new TraceConfig(errata(), rates, filters(image));
  }

  private int mtcPeriod() {
    long mask = word(MTC_PERIOD_MASK);
    for (Event event : data.events()) {
      if (event.attr().type() == word(PMU_TYPE)) {
        long period = (event.attr().config() & mask) >>> Long.numberOfTrailingZeros(mask);
        return (int) period & TraceConfig.Rates.LONGEST_MTC_PERIOD;
      }
    }
    return 0;
  }

  /** The CPUID feature reads {@code GenuineIntel,6,78,3}: vendor, family, model, stepping. */
  private Set<Erratum> errata() {
    String id = data.features().text(Features.CPU_ID);
    String[] fields = id == null ? new String[0] : id.split(",", -1);
    try {
      return fields.length < 3
          ? Set.of()
          : Erratum.of(Integer.parseInt(fields[1]), Integer.parseInt(fields[2]));
    } catch (NumberFormatException e) {
      return Set.of();
    }
  }

  /** perf stores filters as {@code filter 0xSTART/0xSIZE@FILE}; without a file, in the kernel. */
  private List<AddressRange> filters(CodeImage image) {
    List<AddressRange> ranges = new ArrayList<>();
    if (word(FILTER_LENGTH) <= 0 || !body.contains(offsetOf(FILTER), word(FILTER_LENGTH))) {
      return ranges;
    }
    Matcher filter =
        Pattern.compile("filter 0x(\\p{XDigit}{1,16})/0x(\\p{XDigit}{1,16})(?:@([^,]+))?")
            .matcher(body.paddedString(offsetOf(FILTER), word(FILTER_LENGTH)));
    for (int count = 0; count < MOST_FILTERS && filter.find(); count++) {
      long first = Long.parseUnsignedLong(filter.group(1), 16);
      long last = first + Long.parseUnsignedLong(filter.group(2), 16) - 1;
      if (filter.group(3) == null) {
        ranges.add(new AddressRange(first, last));
      }
      for (Mapping mapping : image.mappings()) {
        if (mapping.executable() && mapping.object().path().equals(filter.group(3))) {
          ranges.add(new AddressRange(mapping.addressOf(first), mapping.addressOf(last)));
        }
      }
    }
    return ranges;
  }

  private long word(int index) {
    return body.contains(offsetOf(index), Long.BYTES) ? body.u64(offsetOf(index)) : 0;
  }

  /** The words follow the record's type and its padding. */
  private static long offsetOf(int index) {
    return (index + 1L) * Long.BYTES;
  }
}
