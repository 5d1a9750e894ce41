package dev.footfall.internal.flow.trace;

import static dev.footfall.internal.pt.PacketType.FUP;
import static dev.footfall.internal.pt.PacketType.OVF;
import static dev.footfall.internal.pt.PacketType.PIP;
import static dev.footfall.internal.pt.PacketType.TIP;
import static dev.footfall.internal.pt.PacketType.TIP_PGD;
import static dev.footfall.internal.pt.PacketType.TIP_PGE;
import static dev.footfall.testing.Packets.startingAt;
import static dev.footfall.testing.Packets.stopAt;
import static dev.footfall.testing.Packets.stopAtBranch;
import static dev.footfall.testing.Packets.syncAt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.pt.Erratum;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.internal.pt.PacketType;
import dev.footfall.internal.pt.TraceConfig;
import dev.footfall.testing.Packets;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Each test holds code at address 0x10, packets, and the flow that they mean. */
class FlowRulesTest {
  private static final String NOPS = "90909090";

  @Test
  void aCallToTheNextInstructionIsNotReturnedTo() {
    assertThat(Flows.of("e802000000 9090 e800000000 c3", stopAt(start().tnt("T"), 0x16)))
        .isEqualTo("10 17 1c 15 disabled");
  }

  @Test
  void anAbsoluteJumpOfApxGoesWhereItsPacketSays() {
    String code = "d500a1 ffffffff00000000 f4 90 f4";
    assertThat(Flows.of(code, stopAt(start().address(TIP, 0x1c), 0x1d)))
        .isEqualTo("10 1c disabled");
    assertThat(Flows.of("d500a1 ff", start().address(TIP, 0x1c))).isEqualTo("MISSING_CODE");
  }

  @Test
  void aSyncInAnotherModeThanTheFlowsIsNotBelieved() {
    PacketEncoder trace = start().packet(PacketType.PSB).mode(32).address(FUP, 0x11);
    trace.packet(PacketType.PSBEND).tnt("T");
    assertThat(Flows.of("90 7400 90", stopAt(Packets.syncAt(trace, 0x13), 0x14)))
        .isEqualTo("10 MISMATCH 13 disabled");
  }

  @Test
  void eventsThatWaitAtTheTracesEndAreTold() {
    PacketEncoder trace = start().packet(PacketType.PIP, 0x1000).packet(PacketType.PIP, 0x2000);
    assertThat(Flows.of("0f22d8 90 7400", trace)).isEqualTo("10 paging paging");
    assertThat(Flows.of("0f22d8 90", trace)).isEqualTo("10 paging 13 paging MISSING_CODE");
  }

  @Test
  void aDeferredTargetComesAfterLaterOutcomes() {
    PacketEncoder trace = start().tnt("NTNNNNNNN").address(TIP, 0x1c);
    assertThat(Flows.of("7400 ffd0 7400 7400 7400 ebf8 c3", trace))
        .isEqualTo("10 12 1c 14 16 18 1a 14 16 18 1a 14");
  }

  @Test
  void anUncompressedReturnStillDropsItsCall() {
    PacketEncoder trace = start().address(TIP, 0x1b).tnt("T");
    assertThat(Flows.of("e801000000 90 e801000000 c3 c3", stopAt(trace, 0x16)))
        .isEqualTo("10 16 1c 1b 15 disabled");
  }

  @Test
  void recursionDeeperThanTheDecodersStackReturnsByItsNewestCalls() {
    PacketEncoder trace = start();
    for (int i = 0; i < 500; i++) {
      trace.tnt("NNNNNN");
    }
    String flow = Flows.of("7405 e8f9ffffff c3", trace.tnt("T".repeat(33)).tnt("T".repeat(32)));
    assertThat(flow).isEqualTo("10 12 ".repeat(3000) + "10" + " 17".repeat(64));
  }

  @Test
  void interruptsAndTransactionsComeBetweenInstructions() {
    PacketEncoder trace = start().transaction(true, false).address(FUP, 0x11);
    trace.transaction(false, true).address(FUP, 0x12).address(TIP, 0x10);
    assertThat(Flows.of(NOPS, stopAt(trace, 0x11)))
        .isEqualTo("10 transaction-begin 11 transaction-abort interrupt 10 disabled");
  }

  @Test
  void theModeDecidesHowBytesAreRead() {
    PacketEncoder trace = start().mode(32).address(TIP, 0x12).mode(16).address(TIP, 0x12);
    assertThat(Flows.of("ff28 40 b80000 9090 ff28", stopAt(trace, 0x17)))
        .isEqualTo("10 mode 12 13 18 mode 12 13 16 disabled");
  }

  @Test
  void eventsWithoutAnAddressFollowTheInstructionsThatCauseThem() {
    PacketEncoder trace =
        start()
            .ptw(1, false, false)
            .trig(1, 3, false)
            .packet(PIP, 2)
            .cfe(2, 0, false)
            .address(TIP, 0x10);
    assertThat(Flows.of("90 f30faee0 90 0f22d8 48cf", trace))
        .isEqualTo("10 11 ptwrite 15 trigger 16 paging 19 event");
  }

  @Test
  void aDirectBranchCanLeaveTheTracedRange() {
    assertThat(Flows.of("eb00 eb10 90", start().address(TIP_PGD, 0x24)))
        .isEqualTo("10 12 disabled");
  }

  @Test
  void nothingIsMadeUpBeforeAnOverflowOrTheEnd() {
    assertThat(Flows.of(NOPS, stopAt(start().packet(OVF).address(FUP, 0x12), 0x13)))
        .isEqualTo("OVERFLOW 12 disabled");
    assertThat(Flows.of(NOPS, start())).isEmpty();
  }

  @Test
  void aBadPacketCostsTheFlowUpToTheNextPsb() {
    PacketEncoder trace = syncAt(start().raw(0xc9).address(TIP, 0x10), 0x12);
    assertThat(Flows.of(NOPS, stopAt(trace, 0x13))).isEqualTo("BAD_PACKET 12 disabled");
  }

  @Test
  void missingCodeAndAMismatchCostTheFlowUpToTheNextAddress() {
    PacketEncoder trace =
        start().address(TIP, 0x900).tnt("TN").address(TIP, 0x12).address(TIP, 0x14);
    assertThat(Flows.of("ffe0 7400 90", stopAt(trace, 0x15)))
        .isEqualTo("10 MISSING_CODE 12 MISMATCH 14 disabled");
  }

  @Test
  void codeThatLoopsForEverEndsInAGapOrAnInterrupt() {
    assertThat(Flows.of("ebfe", start().tnt("T"))).isEqualTo("10 MISMATCH");
    assertThat(Flows.of("e8fbffffff", stopAtBranch(start()))).isEqualTo("10 MISMATCH disabled");
    assertThat(Flows.of("90 ebfe", stopAt(start(), 0x11))).isEqualTo("10 disabled");
  }

  @Test
  void eachErratumIsWorkedAroundOnlyWhereItApplies() {
    check(Erratum.BDM70, NOPS, stopAt(start().address(TIP_PGE, 0x10), 0x11), "enabled 10 disabled");
    check(
        Erratum.BDM64,
        "7402 7400 90",
        start().tnt("N").transaction(false, true).address(FUP, 0x14).address(TIP, 0x10),
        "10 transaction-abort interrupt");
    check(
        Erratum.SKD007,
        NOPS,
        stopAt(start().raw(0x07).packet(OVF).address(FUP, 0x12), 0x13),
        "OVERFLOW 12 disabled");
    check(Erratum.SKD022, "0f01c2", stopAt(start(), 0x10), "10 disabled");
    check(
        Erratum.SKD010,
        NOPS,
        stopAt(start().packet(OVF).tnt("T").address(TIP, 0x12), 0x13),
        "OVERFLOW 12 disabled");
    check(
        Erratum.APL11,
        NOPS,
        stopAtBranch(start().packet(OVF)).address(TIP_PGE, 0x12),
        "OVERFLOW enabled");
    check(
        Erratum.APL12,
        NOPS,
        start().packet(OVF).address(FUP, 0x11).address(TIP_PGE, 0x12),
        "OVERFLOW enabled");
    check(
        Erratum.SKZ84,
        NOPS,
        stopAt(start().packet(PacketType.TMA, -1).raw(0xc9), 0x11),
        "10 disabled");
  }

  @Test
  void skl014LetsAJumpOutOfTheFilterEndTracingWithoutATarget() {
    TraceConfig config =
        new TraceConfig(
            Set.of(Erratum.SKL014),
            TraceConfig.Rates.UNKNOWN,
            List.of(new TraceConfig.AddressRange(0x10, 0x13)));
    Trace trace =
        Flows.trace(stopAtBranch(start()).toArray(), Flows.image("eb00 eb00 0f05"), config);
    assertThat(Flows.of(new TraceDecoder(trace, 1))).isEqualTo("10 12 disabled");
  }

  @Property(seed = "6", tries = 300)
  void damagedTracesOfRandomCodeDecodeAlikeOnAnyNumberOfThreads(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] code = new byte[64];
    random.nextBytes(code);
    PacketEncoder packets = start();
    for (int i = 0; i < 200; i++) {
      long address = 0x10L + random.nextInt(code.length);
      switch (random.nextInt(8)) {
        case 0 -> syncAt(packets, address);
        case 1 -> packets.raw(random.nextInt(256));
        case 2 -> packets.raw(2, random.nextInt(256));
        case 3, 4 -> packets.tnt(random.nextBoolean() ? "TNT" : "N".repeat(40));
        default ->
            packets.address(
                List.of(TIP, TIP, FUP, TIP_PGE, TIP_PGD).get(random.nextInt(5)), address);
      }
    }
    Set<Erratum> errata = random.nextBoolean() ? EnumSet.allOf(Erratum.class) : Set.of();
    TraceConfig config = new TraceConfig(errata, new TraceConfig.Rates(3, 7, 2, 9), List.of());
    Trace trace =
        Flows.trace(packets.toArray(), Flows.image(HexFormat.of().formatHex(code)), config);
    assertThat(Flows.of(new TraceDecoder(trace, 3, 64)))
        .isEqualTo(Flows.of(new TraceDecoder(trace, 1, 64)));
  }

  private static void check(Erratum erratum, String code, PacketEncoder trace, String flow) {
    assertThat(Flows.of(code, trace, erratum)).as("with %s", erratum).isEqualTo(flow);
    assertThat(Flows.of(code, trace)).as("without %s", erratum).isNotEqualTo(flow);
  }

  private static PacketEncoder start() {
    return startingAt(0x10);
  }
}
