package dev.footfall.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.pt.PacketType;
import dev.footfall.testing.Packets;
import dev.footfall.testing.Project;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TraceReaderTest {
  @Test
  void aBlockGivesTheWholeOfAnInstructionThatIsSplitInMemory() {
    byte[] trace = Packets.startingAt(0x1000).address(PacketType.TIP, 0x9000).tnt("T").toArray();
    List<TraceBlock> blocks = new ArrayList<>();
    TraceResult result =
        new TraceReader()
            .memory(
                "first", MemorySegment.ofArray(new byte[] {(byte) 0x90, (byte) 0xff, 0}), 0x1000)
            .memory("second", MemorySegment.ofArray(new byte[] {(byte) 0xe0}), 0x1002)
            .decode(MemorySegment.ofArray(trace), blocks::add);
    assertThat(blocks).hasSize(1);
    assertThat(blocks.getFirst().addresses()).containsExactly(0x1000, 0x1001);
    assertThat(blocks.getFirst().isTruncated()).isTrue();
    assertThat(blocks.getFirst().bytes(1)).containsExactly(0xff, 0xe0);
    assertThat(result.gaps()).isOne();
    assertThat(result.warnings().getFirst())
        .isEqualTo("trace: at offset 0x1a: no code is mapped at 0x9000");
  }

  @Test
  void aRealRecordingHasThePacketsThatPerfCounts() {
    Map<String, Integer> counts = new HashMap<>();
    new TraceReader()
        .packets(
            Project.shared("corpus/perf-data/perf.data.intel_pt-4.14"),
            packet -> counts.merge(packet.type(), 1, Integer::sum));
    assertThat(counts)
        .containsAllEntriesOf(
            Map.of(
                "tnt",
                69_516,
                "tip",
                12_039,
                "mtc",
                2_802,
                "pip",
                441,
                "fup",
                149,
                "mode.exec",
                18,
                "mode.tsx",
                16))
        .containsAllEntriesOf(
            Map.of(
                "tsc", 24, "tma", 24, "cbr", 24, "psb", 10, "psbend", 10, "tip.pge", 10, "tip.pgd",
                10));
  }
}
