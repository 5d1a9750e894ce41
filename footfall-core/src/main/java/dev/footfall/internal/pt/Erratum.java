package dev.footfall.internal.pt;

import java.util.EnumSet;
import java.util.Set;

/** Known faults in processors' trace output, by their names in Intel's specification updates. */
public enum Erratum {
  /** A PSB+ just before a TIP.PGE may hold a FUP, as if tracing were already on. */
  BDM70(
      Family.BROADWELL,
      Family.SKYLAKE,
      Family.SKYLAKE_SERVER,
      Family.ICE_LAKE,
      Family.ICE_LAKE_SERVER,
      Family.LATER_SERVER,
      Family.HYBRID),
  /** The branch just before a transaction's abort may be logged with the wrong target. */
  BDM64(Family.BROADWELL),
  /** An OVF may replace all but the first byte of a CYC. */
  SKD007(Family.SKYLAKE),
  /** A VM entry that turns tracing off is preceded by a FUP, as if it had not run. */
  SKD022(
      Family.SKYLAKE,
      Family.SKYLAKE_SERVER,
      Family.ICE_LAKE,
      Family.ICE_LAKE_SERVER,
      Family.LATER_SERVER,
      Family.HYBRID),
  /** The FUP after an OVF may be missing. */
  SKD010(Family.SKYLAKE),
  /** A direct branch out of the address filter may give a TIP.PGD without its target. */
  SKL014(Family.SKYLAKE, Family.SKYLAKE_SERVER, Family.ICE_LAKE, Family.ICE_LAKE_SERVER),
  /** An OVF may be followed by a FUP although tracing is off. */
  APL12(Family.GOLDMONT),
  /** An OVF may be followed by a TIP.PGD although tracing is off. */
  APL11(Family.GOLDMONT, Family.LATER_ATOM, Family.HYBRID),
  /** A CYC, and its MTC, may be dropped just before a PSB. */
  SKL168(Family.SKYLAKE),
  /** In a guest with a scaled or offset TSC, a TMA is corrupt and a stray byte follows it. */
  SKZ84(Family.SKYLAKE_SERVER, Family.ICE_LAKE_SERVER, Family.LATER_SERVER);

  /** Processors that share their faults. A member is {@code family << 8 | model}. */
  private enum Family {
    BROADWELL(0x63d, 0x647, 0x64f, 0x656),
    SKYLAKE(0x64e, 0x65e, 0x68e, 0x69e, 0x6a5, 0x6a6),
    SKYLAKE_SERVER(0x655),
    ICE_LAKE(0x666, 0x67d, 0x67e, 0x68c, 0x68d, 0x6a7, 0x6a8),
    ICE_LAKE_SERVER(0x66a, 0x66c),
    LATER_SERVER(0x68f, 0x6ad, 0x6ae, 0x6cf, 0x1301),
    HYBRID(
        0x697, 0x69a, 0x6aa, 0x6ac, 0x6b5, 0x6b7, 0x6ba, 0x6bd, 0x6bf, 0x6c5, 0x6c6, 0x6cc, 0x6d5,
        0x1201, 0x1203),
    GOLDMONT(0x65c, 0x65f),
    LATER_ATOM(0x67a, 0x686, 0x696, 0x69c, 0x6af, 0x6b6, 0x6dd);

    @SuppressWarnings("ImmutableEnumChecker") // never written or handed out
    private final int[] members;

    Family(int... members) {
      this.members = members;
    }
  }

  private final int families;

  Erratum(Family... affected) {
    int mask = 0;
    for (Family family : affected) {
      mask |= bit(family);
    }
    families = mask;
  }

  /** The errata of the processor with this CPUID family and model. */
  public static Set<Erratum> of(int family, int model) {
    int mask = 0;
    for (Family candidate : Family.values()) {
      for (int member : candidate.members) {
        if (member >> Byte.SIZE == family && (member & 0xff) == model) {
          mask |= bit(candidate);
        }
      }
    }
    Set<Erratum> errata = EnumSet.noneOf(Erratum.class);
    for (Erratum erratum : values()) {
      if ((erratum.families & mask) != 0) {
        errata.add(erratum);
      }
    }
    return errata;
  }

  @SuppressWarnings("EnumOrdinal") // the mask never leaves this class
  private static int bit(Family family) {
    return 1 << family.ordinal();
  }
}
