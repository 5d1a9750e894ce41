package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The timeout is for a walk through terabytes of addresses. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GccLimitsTest {
  @Test
  void aFunctionThatClaimsToReachFarPastTheCodeIsCountedWithinIt(@TempDir Path directory)
      throws IOException {
    Path gcc = Tools.require("gcc");
    Files.writeString(directory.resolve("f.c"), "int f(int x) { return x + 1; }\n");
    Run.output(directory, gcc, "-O2", "-g", "-S", "f.c");
    String sound = Files.readString(directory.resolve("f.s"));
    String damaged = sound.replaceAll("(\\.quad|\\.8byte)\t\\.LFE0-\\.LFB0", "$1 1<<44");
    assertThat(damaged).isNotEqualTo(sound);
    Files.writeString(directory.resolve("f.s"), damaged);
    Run.output(directory, gcc, "-nostdlib", "-static", "-e", "f", "-Wl,-Ttext=0x401000", "f.s");
    Path counts = Files.writeString(directory.resolve("counts"), "1\n401000-401000:9\n0\n");
    Path profile = directory.resolve("f.gcov");

    Footfall.output("pgo", counts, "--binary", directory.resolve("a.out"), "-o", profile);
    assertThat(profile).isNotEmptyFile();
  }
}
