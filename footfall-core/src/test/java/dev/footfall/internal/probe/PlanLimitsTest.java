package dev.footfall.internal.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.testing.RawElf;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Plans for binaries and specs that no tool makes. Nothing is given to the kernel. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PlanLimitsTest {
  private static Plan plan(RawElf elf, String spec) {
    Diagnostics diagnostics = new Diagnostics();
    PlanOptions options = new PlanOptions(false, false, false);
    return Plan.of(elf.open(diagnostics), List.of(spec), options, diagnostics);
  }

  @Test
  void aNameWithThousandsOfCloneSuffixesDoesNotOverflowTheStack() {
    RawElf elf = RawElf.returning(1).function("f" + ".isra.0".repeat(10_000));
    assertThat(plan(elf, "f*").probes()).hasSize(1);
  }

  @Test
  void codeOutsideUserSpaceIsRefused() {
    assertThatThrownBy(() -> plan(RawElf.returning(16).loadedAt(Long.MAX_VALUE - 8), "f"))
        .hasMessageContaining("no process can have");
  }

  @Test
  void theSearchForAnInstructionsStartStaysInTheFile() {
    long far = 1L << 46;
    RawElf elf =
        RawElf.returning(16)
            .loadedAt(far)
            .header(".huge", Section.PROGBITS, Section.ALLOC | Section.EXECINSTR, 0, 2 * far);
    assertThatThrownBy(() -> plan(elf, Text.hex(far))).hasMessageContaining("is not in the file");
  }

  @Test
  void aSpecOfThousandsOfWordsIsRefused() {
    assertThatThrownBy(() -> plan(RawElf.returning(1).function("f"), "f ".repeat(50_000)))
        .hasMessageContaining("more than 1024 words");
  }
}
