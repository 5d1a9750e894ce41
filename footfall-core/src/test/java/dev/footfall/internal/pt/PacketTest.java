package dev.footfall.internal.pt;

import static dev.footfall.internal.pt.PacketType.CBR;
import static dev.footfall.internal.pt.PacketType.CYC;
import static dev.footfall.internal.pt.PacketType.MTC;
import static dev.footfall.internal.pt.PacketType.PSB;
import static dev.footfall.internal.pt.PacketType.TIP;
import static dev.footfall.internal.pt.PacketType.TMA;
import static dev.footfall.internal.pt.PacketType.TSC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PacketTest {
  @Test
  void everyPacketDecodesWhereverItsDataIsCutIntoPieces() {
    byte[] bytes =
        new PacketEncoder()
            .packet(PSB)
            .packet(PacketType.PAD)
            .tnt("TNT")
            .tnt("NNNNNNT")
            .address(TIP, 0xffff_ffff_8100_0000L)
            .address(PacketType.FUP, 0xffff_ffff_8100_0010L)
            .address(PacketType.TIP_PGD, AddressForm.SUPPRESSED, 0)
            .mode(32)
            .transaction(false, true)
            .packet(PacketType.PIP, 0x101)
            .packet(PacketType.VMCS, 5)
            .packet(CBR, 24)
            .packet(TSC, 9)
            .tma(3, 4)
            .packet(MTC, 7)
            .cyc(0x12345)
            .packet(PacketType.STOP)
            .packet(PacketType.MNT, 1)
            .exstop(true)
            .packet(PacketType.MWAIT, 1L << 32 | 0x20)
            .packet(PacketType.PWRE, 0x5080)
            .packet(PacketType.PWRX, 0x105)
            .ptw(0xabcd, true, false)
            .evd(0, 0xf00)
            .cfe(1, 14, true)
            .trig(3, 7, false)
            .packet(PacketType.OVF)
            .packet(PacketType.PSBEND)
            .toArray();
    Bytes whole = Bytes.of("trace", bytes);
    for (int cut = 1; cut < bytes.length; cut++) {
      assertThat(
              list(
                  new TraceBytes(
                      List.of(whole.slice(0, cut), whole.slice(cut, bytes.length - cut)))))
          .containsExactly(
              "psb",
              "pad",
              "tnt TNT",
              "tnt NNNNNNT",
              "tip 0xffffffff81000000",
              "fup 0xffffffff81000010",
              "tip.pgd suppressed",
              "mode.exec 32-bit",
              "mode.tsx abort",
              "pip cr3=0x1000 guest",
              "vmcs 0x5000",
              "cbr 0x18",
              "tsc 0x9",
              "tma ctc=0x3 fc=0x4",
              "mtc 0x7",
              "cyc 0x12345",
              "stop",
              "mnt 0x1",
              "exstop ip",
              "mwait hints=0x20 extensions=0x1",
              "pwre c6.1 hardware",
              "pwrx last=c1 deepest=c6 interrupt",
              "ptw 0xabcd",
              "evd cr2=0xf00",
              "cfe intr vector=14 ip",
              "trig 0x3 after=7",
              "ovf",
              "psbend");
    }
  }

  @Property(seed = "1", tries = 200)
  void compressedAddressesComeBack(@ForAll List<Long> addresses) {
    PacketEncoder trace = new PacketEncoder().packet(PSB).packet(PacketType.PSBEND);
    addresses.forEach(address -> trace.address(TIP, address));
    EventDecoder events = new EventDecoder(data(trace), TraceConfig.UNKNOWN, 0);
    List<Long> targets = new ArrayList<>();
    for (EventType type = events.next(); type != EventType.END; type = events.next()) {
      for (int i = 0; i < events.batch().size(); i++) {
        targets.add(events.batch().values[i]);
      }
    }
    assertThat(targets).isEqualTo(addresses);
  }

  @Test
  void reservedBitsAndCutPacketsFail() {
    assertThat(list(data(new PacketEncoder().raw(0xad)))).containsExactly("bad");
    assertThat(list(data(new PacketEncoder().packet(TMA, 0x10000)))).containsExactly("bad");
    assertThat(list(data(new PacketEncoder().raw(0x19, 1, 2)))).containsExactly("cut");
  }

  @Test
  void syncPointsAreFoundBothWaysEvenAfterAPayloadThatLooksLikeOne() {
    SyncPoints points =
        new SyncPoints(
            data(new PacketEncoder().packet(PSB).address(TIP, 0x8202).packet(PSB).raw(0)));
    assertThat(List.of(points.atOrAfter(0), points.atOrAfter(1), points.atOrAfter(20)))
        .containsExactly(0L, 19L, SyncPoints.NONE);
    assertThat(List.of(points.before(36), points.before(19), points.before(0)))
        .containsExactly(19L, 0L, SyncPoints.NONE);
  }

  @Test
  void mtcCountsFromTmaAndWraps() {
    PacketClock clock = clock(Set.of(), 0);
    assertThat(after(clock, TSC, 10_000)).isEqualTo(10_000);
    clock.update(TMA, 0x7f8 | 5L << PacketFields.TMA_FAST_COUNTER_SHIFT);
    assertThat(after(clock, MTC, 0)).isEqualTo(10_000 - 5 + 8 * 10);
    assertThat(after(clock, MTC, 2)).isEqualTo(10_000 - 5 + 24 * 10);
  }

  @Test
  void cyclesGoByCbrAndThenByWhatWasMeasured() {
    PacketClock clock = clock(Set.of(), 20);
    clock.update(CBR, 10);
    clock.update(MTC, 1);
    assertThat(after(clock, CYC, 10)).isEqualTo(20);
    assertThat(after(clock, MTC, 2)).isEqualTo(80);
    assertThat(after(clock, CYC, 1)).isEqualTo(88);
  }

  @Test
  void skl168KeepsAPeriodWithAPsbOutOfTheCalibration() {
    PacketClock clock = clock(Set.of(Erratum.SKL168), 20);
    clock.update(CBR, 10);
    clock.update(MTC, 1);
    clock.update(CYC, 10);
    clock.update(PSB, 0);
    clock.update(MTC, 2);
    assertThat(after(clock, CYC, 1)).isEqualTo(82);
  }

  @Test
  void errataGoByModel() {
    assertThat(Erratum.of(6, 61)).containsExactlyInAnyOrder(Erratum.BDM70, Erratum.BDM64);
    assertThat(Erratum.of(6, 92)).containsExactlyInAnyOrder(Erratum.APL11, Erratum.APL12);
    assertThat(Erratum.of(15, 61)).isEmpty();
  }

  private static PacketClock clock(Set<Erratum> errata, int nominalRatio) {
    return new PacketClock(
        new TraceConfig(errata, new TraceConfig.Rates(3, 10, 1, nominalRatio), List.of()));
  }

  private static long after(PacketClock clock, PacketType type, long payload) {
    clock.update(type, payload);
    return clock.tsc();
  }

  private static TraceBytes data(PacketEncoder trace) {
    return new TraceBytes(List.of(Bytes.of("trace", trace.toArray())));
  }

  private static List<String> list(TraceBytes data) {
    PacketDecoder packets = new PacketDecoder(data, TraceConfig.UNKNOWN);
    PacketText text = new PacketText();
    List<String> lines = new ArrayList<>();
    for (PacketType type = packets.next(); type != PacketType.END; type = packets.next()) {
      lines.add((type.label() + " " + text.describe(type, packets)).strip());
    }
    return lines;
  }
}
