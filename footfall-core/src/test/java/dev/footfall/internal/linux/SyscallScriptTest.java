package dev.footfall.internal.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every recorded command runs the loop of the machine that it is on. This runs the other. */
class SyscallScriptTest {
  @TempDir Path directory;

  @Test
  void theLoopForAarch64WorksThroughItsTableUntilAStepFallsShort() {
    Path source = Project.fixture("runtimes/steps.c");
    Run.output(directory, Tools.require("aarch64-linux-gnu-gcc"), "-static", source, "-o", "steps");

    assertThat(
            Run.output(
                directory, Tools.require("qemu-aarch64"), "./steps", SyscallScript.AARCH64_LOOP))
        .isEqualTo("first\n127: -9 6 0 0 -1\n");
  }
}
