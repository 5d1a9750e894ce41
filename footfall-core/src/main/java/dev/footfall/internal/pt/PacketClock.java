package dev.footfall.internal.pt;

/**
 * Estimates the time stamp counter (TSC) from timing packets.
 *
 * <p>TSC packets give it exactly, and so do MTC packets once a TMA has tied the crystal clock to
 * it. CYC packets count core cycles in between. Their rate comes from CBR, and is then measured
 * between exact readings, each of which corrects the estimate, if need be backwards.
 */
public final class PacketClock {
  private static final int FRACTION_BITS = 16;
  private static final long FRACTION_MASK = (1L << FRACTION_BITS) - 1;
  private static final int TMA_BITS = 16;

  /** The kind of exact reading that the cycles are being counted from. */
  private enum Reading {
    NONE,
    TSC,
    MTC
  }

  private final TraceConfig.Rates rates;
  private final boolean dropsCyclesAtSync;

  private long tsc;
  private long fraction;
  private boolean absolute;

  /** The TSC at a known tick of the crystal clock, and the ticks since. */
  private long crystalOrigin;

  private long crystalElapsed;

  /** The crystal clock's last known value, and which of its bits are known: none at first. */
  private long crystal;

  private long crystalMask;

  private long ticksPerCycle;
  private int coreRatio;
  private Reading measuringFrom = Reading.NONE;
  private long measuringSince;
  private long cycles;
  private boolean inSync;

  public PacketClock(TraceConfig config) {
    rates = config.rates();
    dropsCyclesAtSync = config.has(Erratum.SKL168);
  }

  /** The low 56 bits of the TSC; before the first TSC packet, the ticks since the start. */
  public long tsc() {
    return tsc;
  }

  /** Whether a TSC packet has been seen. */
  public boolean isAbsolute() {
    return absolute;
  }

  /** Takes note of a packet. Those that say nothing of time are ignored. */
  public void update(PacketType type, long payload) {
    switch (type) {
      case CYC -> cyc(payload);
      case MTC -> mtc(payload);
      case TSC -> timestamp(payload);
      case TMA -> tma(payload);
      case CBR -> cbr(PacketFields.byteAt(payload, 0));
      case PSB -> {
        inSync = true;
        if (dropsCyclesAtSync) {
          measuringFrom = Reading.NONE;
        }
      }
      case PSBEND -> inSync = false;
      case OVF -> {
        // The frequency may have changed among the packets that were dropped.
        inSync = false;
        measuringFrom = Reading.NONE;
        ticksPerCycle = 0;
        coreRatio = 0;
      }
      default -> {}
    }
  }

  void cyc(long count) {
    long scaled = count * ticksPerCycle + fraction;
    long ticks = scaled >>> FRACTION_BITS;
    // Cycles count from the previous CYC, so they may span MTCs that have already moved the time.
    long counted = cycles == 0 && measuringFrom == Reading.MTC ? tsc - measuringSince : 0;
    tsc += ticks > counted ? ticks - counted : ticks;
    fraction = scaled & FRACTION_MASK;
    cycles += count;
  }

  private void timestamp(long value) {
    // A TSC outside a PSB+ marks a wake-up: cycles stood still for part of the time before it.
    if (inSync && measuringFrom == Reading.TSC) {
      calibrate(value);
    }
    set(value);
    absolute = true;
    crystalMask = 0;
    measureFrom(Reading.TSC);
  }

  private void tma(long payload) {
    crystalOrigin = measuringFrom == Reading.TSC ? measuringSince : tsc;
    crystalOrigin -= payload >>> PacketFields.TMA_FAST_COUNTER_SHIFT;
    crystalElapsed = 0;
    crystal = PacketFields.tmaCrystalClock(payload);
    crystalMask = (1L << Math.min(TMA_BITS, rates.mtcPeriod() + Byte.SIZE)) - 1;
  }

  private void mtc(long payload) {
    if (rates.crystalTicks() == 0 || rates.tscTicks() == 0) {
      return;
    }
    long value = payload << rates.mtcPeriod();
    if (crystalMask == 0) {
      crystalOrigin = tsc;
      crystalElapsed = 0;
    }
    crystalElapsed += (value - crystal) & crystalMask;
    crystal = value;
    crystalMask = (1L << (rates.mtcPeriod() + Byte.SIZE)) - 1;
    set(crystalOrigin + crystalElapsed * rates.tscTicks() / rates.crystalTicks());
    if (measuringFrom != Reading.MTC) {
      measureFrom(Reading.MTC);
    } else if (cycles != 0) {
      calibrate(tsc);
      measureFrom(Reading.MTC);
    }
  }

  private void cbr(int ratio) {
    if (ratio == coreRatio || ratio == 0) {
      return;
    }
    if (coreRatio != 0) {
      measuringFrom = Reading.NONE;
      ticksPerCycle = ticksPerCycle * coreRatio / ratio;
    }
    if (rates.nominalRatio() != 0) {
      ticksPerCycle = ((long) rates.nominalRatio() << FRACTION_BITS) / ratio;
    }
    coreRatio = ratio;
  }

  private void calibrate(long now) {
    if (cycles > 0 && now > measuringSince) {
      ticksPerCycle = ((now - measuringSince) << FRACTION_BITS) / cycles;
    }
  }

  private void measureFrom(Reading reading) {
    measuringFrom = reading;
    measuringSince = tsc;
    cycles = 0;
  }

  private void set(long value) {
    tsc = value;
    fraction = 0;
  }
}
