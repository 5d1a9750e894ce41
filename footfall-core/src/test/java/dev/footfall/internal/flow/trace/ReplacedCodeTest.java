package dev.footfall.internal.flow.trace;

import static dev.footfall.internal.pt.PacketType.TIP;
import static dev.footfall.internal.pt.PacketType.TIP_PGE;
import static dev.footfall.internal.pt.PacketType.TSC;
import static dev.footfall.testing.Packets.startingAt;
import static dev.footfall.testing.Packets.stopAt;
import static dev.footfall.testing.Packets.syncWhileOff;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.internal.pt.TraceConfig;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The code at 0x20 is replaced at time 200, and that at 0x30 first appears then. */
class ReplacedCodeTest {
  private static final CodeImage IMAGE =
      new CodeImageBuilder()
          .map(0, CodeImage.ALWAYS, Flows.section(0x10, Flows.bytes("ffe0")))
          .map(0, 50, Flows.section(0x20, Flows.bytes("90 90 ffe0")))
          .map(0, 200, Flows.section(0x20, Flows.bytes("6690 ffe0")))
          .map(0, 200, Flows.section(0x30, Flows.bytes("ffe0")))
          .build();

  @Test
  void codeThatChangedBetweenTwoTimestampsIsAGap() {
    PacketEncoder trace = visit(enabledAt(100, 0x10), 0x20).address(TIP, 0x10);
    visit(trace.packet(TSC, 300).address(TIP, 0x10), 0x20);
    assertThat(flow(trace)).isEqualTo("enabled 10 REPLACED_CODE 10 10 10 20 22");
  }

  @Test
  void codeThatOnlyAppearedBetweenThemIsFollowed() {
    assertThat(flow(visit(enabledAt(100, 0x10), 0x30).packet(TSC, 300))).isEqualTo("enabled 10 30");
  }

  @Test
  void theCodeThatATimestampFindsTheFlowInHoldsUntilTheFlowLeavesIt() {
    PacketEncoder trace = visit(visit(enabledAt(100, 0x20), 0x20), 0x20).packet(TSC, 300);
    assertThat(flow(trace)).isEqualTo("enabled 20 21 22 20 21 22 10 REPLACED_CODE");

    trace = stopAt(enabledAt(100, 0x20), 0x22).address(TIP_PGE, 0x20).address(TIP, 0x10);
    assertThat(flow(trace)).isEqualTo("enabled 20 21 disabled enabled REPLACED_CODE");
  }

  @Test
  void withNoTimestampsOnlyAnAddressThatHadOneCodeIsFollowed() {
    assertThat(flow(visit(visit(startingAt(0x10), 0x30), 0x20)))
        .isEqualTo("10 30 10 REPLACED_CODE");
  }

  @Property(tries = 200, seed = "24")
  void noVisitIsEverShownInTheOtherCode(@ForAll Random random) {
    PacketEncoder trace = enabledAt(60, 0x10);
    StringBuilder truth = new StringBuilder("enabled");
    for (long time = 61; time < 400; time += 1 + random.nextInt(20)) {
      if (random.nextInt(3) == 0) {
        trace.packet(TSC, time);
      }
      if (random.nextInt(5) == 0) {
        syncWhileOff(stopAt(trace, 0x10), time).address(TIP_PGE, 0x10);
        truth.append(" disabled enabled");
      }
      visit(trace, 0x20);
      truth.append(time < 200 ? " 10 (20 21 22|REPLACED_CODE)" : " 10 (20 22|REPLACED_CODE)");
    }
    assertThat(flow(trace)).matches(truth.toString());
  }

  private static PacketEncoder enabledAt(long time, long address) {
    return syncWhileOff(new PacketEncoder(), time).address(TIP_PGE, address);
  }

  private static PacketEncoder visit(PacketEncoder trace, long address) {
    return trace.address(TIP, address).address(TIP, 0x10);
  }

  /** It must be the same if each PSB starts a chunk. */
  private static String flow(PacketEncoder packets) {
    Trace trace = Flows.trace(packets.toArray(), IMAGE, TraceConfig.UNKNOWN);
    List<String> flows =
        List.of(Flows.of(new TraceDecoder(trace, 1)), Flows.of(new TraceDecoder(trace, 2, 1)));
    assertThat(flows.getLast()).isEqualTo(flows.getFirst());
    return flows.getFirst();
  }
}
