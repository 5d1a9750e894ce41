package dev.footfall.internal.runtime.v8;

import static dev.footfall.internal.runtime.named.FrameKind.COMPILED;
import static dev.footfall.internal.runtime.named.FrameKind.INLINED;
import static dev.footfall.internal.runtime.named.FrameKind.INTERPRETED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;
import dev.footfall.internal.runtime.named.SavedMemory;
import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays the memory of node 20, 22, 24, 25 and 26, which are known by their versions of V8. */
class SavedStackTest {
  private static final Path FIXTURES = Project.fixture("runtimes/v8");

  private final NamedFrames frames = new NamedFrames(V8Runtime.FRAMES);

  @BeforeAll
  static void saveThoseAskedFor(@TempDir Path directory) throws IOException {
    for (String node : System.getProperty("footfall.node", "").split(",", -1)) {
      if (!node.isEmpty()) {
        SavedStack.save(Path.of(node), directory, FIXTURES);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"11.3,false", "12.4,false", "13.6,true", "14.1,true", "14.6,true"})
  void everyTierHasItsFunctionAndLine(String version, boolean hasMaglev) throws IOException {
    assertThat(load(version).walk(frames))
        .containsExactly(
            frame("leaf", "7:14", 10, INTERPRETED),
            frame("inlined", "16:17", 17, INLINED),
            frame("optimized", "21:19", 23, hasMaglev ? INLINED : COMPILED),
            frame("tools.maglev", "27:25", 29, hasMaglev ? COMPILED : INTERPRETED),
            frame("baseline", "32:18", 34, COMPILED),
            frame("", "39:18", 40, INTERPRETED),
            frame("größe", "38:15", 39, INTERPRETED));
  }

  @ParameterizedTest
  @ValueSource(strings = {"11.3", "13.6", "14.6"})
  void damagedMemoryNeverFailsAWalk(String version) throws IOException {
    SavedStack stack = load(version);
    List<Long> whole = stack.walk(frames);
    long[] addresses = stack.heapAddresses();
    Random random = new Random(20);
    int changed = 0;
    for (int i = 0; i < 300; i++) {
      long address = addresses[random.nextInt(addresses.length)];
      byte[] before = new byte[1];
      stack.memory.read(address, before, 0, 1);
      stack.memory.write(address, (byte) random.nextInt());
      changed += stack.walk(frames).equals(whole) ? 0 : 1;
      stack.memory.write(address, before);
    }
    assertThat(changed).as("the damage reaches what is read").isPositive();
  }

  @Test
  void anUnknownLayoutIsRefusedWithItsReason() throws IOException {
    Map<String, Integer> constants = load("13.6").constants();
    constants.remove("off_fp_function");
    assertThatThrownBy(() -> new V8Layout(constants))
        .isInstanceOf(FootfallException.class)
        .hasMessageContaining("no v8dbg_off_fp_function");
    constants.put(V8Layout.MAJOR, 10);
    assertThatThrownBy(() -> new V8Layout(constants)).hasMessageContaining("older than node 20");
  }

  @Test
  void linesEndAsJavaScriptsDo() {
    Script.Lines lines = new Script.Lines();
    List.of("a\r", "\nb\rc\n\n", "d\u2028e").forEach(lines::add);

    assertThat(lines.starts()).containsExactly(0, 3, 5, 7, 8, 10);
  }

  private long frame(String name, String start, int line, FrameKind kind) {
    return frames.addressOf("JS:" + name + " tiers.js:" + start, "tiers.js", line, kind);
  }

  private static SavedStack load(String version) throws IOException {
    return new SavedStack(SavedMemory.load(FIXTURES.resolve("v8-" + version + ".memory")));
  }
}
