package dev.footfall.internal.flow.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.testing.RawElf;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class GraphLimitsTest {
  @Test
  void manyJumpsThroughOneLargeTableHaveBoundedEdges() {
    int cases = 4096;
    int caseSize = 16;
    long table = RawElf.CODE + (long) cases * caseSize;
    ByteSink code = new ByteSink();
    for (int i = 0; i < cases; i++) {
      // and $0xfff,%eax; jmp *table(,%rax,8)
      code.bytes(HexFormat.of().parseHex("25ff0f0000ff24c5")).u32(table).u32(0x90909090L);
    }
    for (int i = 0; i < cases; i++) {
      code.u64(RawElf.CODE + (long) i * caseSize);
    }
    Diagnostics diagnostics = new Diagnostics();
    CodeSpace space = CodeSpace.of(new RawElf(code.toArray()).open(diagnostics), diagnostics);

    ControlFlowGraph graph =
        space.graphOf(new Function("f", RawElf.CODE, table - RawElf.CODE, Function.Origin.SYMBOL));

    assertThat(graph.blocks().stream().mapToInt(block -> block.edges().size()).sum())
        .isBetween(2_000_000, 2_200_000);
    assertThat(graph.blocks().getLast().exit()).isEqualTo(Exit.UNRESOLVED);
  }
}
