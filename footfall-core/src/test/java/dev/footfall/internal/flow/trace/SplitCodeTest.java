package dev.footfall.internal.flow.trace;

import static dev.footfall.internal.pt.PacketType.TIP;
import static dev.footfall.testing.Packets.startingAt;
import static dev.footfall.testing.Packets.stopAt;
import static dev.footfall.testing.Packets.syncAt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.internal.pt.PacketType;
import dev.footfall.internal.pt.TraceConfig;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SplitCodeTest {
  private static final int BASE = 0x10;

  /** mov rax, imm64; call 0x30; je 0x27; two nops; jmp [rsp]; two nops; ret 8. */
  private static final byte[] CODE =
      Flows.bytes("48b80102030405060708 e811000000 0f8402000000 9090 ffa42400000000 9090 c20800");

  /** The first round finds the caches cold, and the second warm. */
  private static final String FLOW = "10 1a 30 1f 27 10 1a 30 1f 25 26 27 ".repeat(2) + "disabled";

  @Test
  void anInstructionMaySpanTwoOrThreeSectionsCutAtAnyByte() {
    for (int first = 1; first < CODE.length; first++) {
      for (int second = first; second < CODE.length; second++) {
        check(Set.copyOf(List.of(first, second)));
      }
    }
  }

  @Property(seed = "3", tries = 200)
  void cuttingTheImageAtRandomNeverChangesTheFlow(
      @ForAll Set<@IntRange(min = 1, max = 34) Integer> cuts) {
    check(cuts);
  }

  @Test
  void newCodeOverTheEndOfAnInstructionIsFollowedFromItsTimeOn() {
    CodeImage image =
        new CodeImageBuilder()
            .map(0, CodeImage.ALWAYS, Flows.section(BASE, Flows.bytes("eb00 ffe0 ffe1")))
            .map(0, 200, Flows.section(BASE + 1, Flows.bytes("02")))
            .build();
    PacketEncoder packets = new PacketEncoder();
    for (long time : new long[] {100, 199, 200, 300, 150}) {
      syncAt(packets, BASE).packet(PacketType.TSC, time).address(TIP, BASE);
    }
    Trace trace = Flows.trace(packets.toArray(), image, TraceConfig.UNKNOWN);
    String expected = "10 12 10 12 10 14 10 14 10 12";
    assertThat(Flows.of(new TraceDecoder(trace, 1))).isEqualTo(expected);
    assertThat(Flows.of(new TraceDecoder(trace, 2, 1))).isEqualTo(expected);
  }

  /** Each section has the right bytes only as far as it stays visible. */
  private static void check(Set<Integer> cuts) {
    TreeSet<Integer> starts = new TreeSet<>(cuts);
    starts.add(0);
    CodeImageBuilder image = new CodeImageBuilder();
    for (int start : starts) {
      byte[] bytes = Arrays.copyOfRange(CODE, start, CODE.length);
      Integer next = starts.higher(start);
      Arrays.fill(bytes, next == null ? bytes.length : next - start, bytes.length, (byte) 0xcc);
      image.map(0, CodeImage.ALWAYS, Flows.section(BASE + start, bytes));
    }
    PacketEncoder packets = startingAt(BASE);
    for (int round = 0; round < 2; round++) {
      packets.tnt("TT").address(TIP, BASE).tnt("TN").address(TIP, BASE);
    }
    TraceDecoder decoder =
        new TraceDecoder(
            Flows.trace(stopAt(packets, BASE).toArray(), image.build(), TraceConfig.UNKNOWN), 1);
    assertThat(Flows.of(decoder)).as("cut at %s", cuts).isEqualTo(FLOW);
    decoder.decode(run -> {
      for (int i = 0; i < run.size(); i++) {
        checkBlock(run.block(i), starts);
      }
    });
  }

  private static void checkBlock(DecodedBlock block, SortedSet<Integer> cuts) {
    int at = (int) block.address() - BASE;
    for (int i = 0; i < block.instructions(); at += block.sizeOf(i++)) {
      int end = at + block.sizeOf(i);
      assertThat(block.bytesOf(i, BASE + at)).isEqualTo(Arrays.copyOfRange(CODE, at, end));
      boolean split = !cuts.subSet(at + 1, end).isEmpty();
      assertThat(split).isEqualTo(i == block.instructions() - 1 && block.isTruncated());
    }
  }
}
