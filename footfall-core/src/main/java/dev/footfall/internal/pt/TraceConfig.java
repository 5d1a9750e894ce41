package dev.footfall.internal.pt;

import java.util.List;
import java.util.Set;

/**
 * What a decoder must be told, because the packets do not say it.
 *
 * @param filters the address ranges that tracing was limited to, or none
 */
public record TraceConfig(Set<Erratum> errata, Rates rates, List<AddressRange> filters) {
  /** Enough for the flow of a faultless processor, and for time from TSC packets alone. */
  public static final TraceConfig UNKNOWN = new TraceConfig(Set.of(), Rates.UNKNOWN, List.of());

  /**
   * How the processor's clocks relate. A zero is an unknown ratio.
   *
   * @param mtcPeriod an MTC is sent every {@code 2^mtcPeriod} ticks of the crystal clock
   * @param tscTicks this many TSC ticks (CPUID 0x15, EBX) ...
   * @param crystalTicks ... take as long as this many of the crystal clock (CPUID 0x15, EAX)
   * @param nominalRatio the TSC's frequency as a multiple of the bus clock's
   */
  public record Rates(int mtcPeriod, long tscTicks, long crystalTicks, int nominalRatio) {
    public static final Rates UNKNOWN = new Rates(0, 0, 0, 0);
    public static final int USUAL_MTC_PERIOD = 3;
    public static final int LONGEST_MTC_PERIOD = 15;
  }

  /** The addresses from {@code first} to {@code last}, both included. */
  public record AddressRange(long first, long last) {}

  public boolean has(Erratum erratum) {
    return errata.contains(erratum);
  }

  /** Whether address filters are set and leave out {@code address}. */
  public boolean filtersOut(long address) {
    for (AddressRange range : filters) {
      if (Long.compareUnsigned(address - range.first, range.last - range.first) <= 0) {
        return false;
      }
    }
    return !filters.isEmpty();
  }
}
