package dev.footfall.testing;

import static dev.footfall.internal.pt.PacketType.FUP;
import static dev.footfall.internal.pt.PacketType.PSB;
import static dev.footfall.internal.pt.PacketType.PSBEND;
import static dev.footfall.internal.pt.PacketType.TIP_PGD;
import static dev.footfall.internal.pt.PacketType.TSC;

import dev.footfall.internal.pt.AddressForm;
import dev.footfall.internal.pt.PacketEncoder;

/** The groups of Intel PT packets that most made-up traces have. */
public final class Packets {
  private Packets() {}

  /** A new trace that is running at {@code address}. */
  public static PacketEncoder startingAt(long address) {
    return syncAt(new PacketEncoder(), address);
  }

  public static PacketEncoder syncAt(PacketEncoder trace, long address) {
    return trace.packet(PSB).mode(64).address(FUP, address).packet(PSBEND);
  }

  /** A PSB+ while tracing is off. */
  public static PacketEncoder syncWhileOff(PacketEncoder trace, long tsc) {
    return trace.packet(PSB).packet(TSC, tsc).packet(PSBEND);
  }

  /** Tracing goes off before the instruction at {@code address}. */
  public static PacketEncoder stopAt(PacketEncoder trace, long address) {
    return stopAtBranch(trace.address(FUP, address));
  }

  public static PacketEncoder stopAtBranch(PacketEncoder trace) {
    return trace.address(TIP_PGD, AddressForm.SUPPRESSED, 0);
  }
}
