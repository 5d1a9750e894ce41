package dev.footfall.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Go;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stripped Go program with C code in it. */
class GoStacksTest {
  private static final String MAIN = "stripped;runtime.goexit;runtime.main;main.main;";

  @TempDir static Path directory;
  private static Path stripped;

  @BeforeAll
  static void build() {
    stripped = directory.resolve("stripped");
    Path whole = Go.buildPaths(directory.resolve("whole"));
    Run.output(directory, Tools.require("strip"), "-o", stripped, whole);
  }

  private static Path record(String name, Object... words) {
    Tools.assumeRecording();
    Path recording = directory.resolve(name + ".data");
    Footfall.output("record", "-o", recording, List.of(words));
    return recording;
  }

  /** Nearly all the stacks that have {@code part} must start with {@code start}. */
  private static void assertUnder(Map<String, Long> stacks, String part, String start) {
    long all = 0;
    long right = 0;
    for (Map.Entry<String, Long> stack : stacks.entrySet()) {
      if (stack.getKey().contains(part)) {
        all += stack.getValue();
        right += stack.getKey().startsWith(start) ? stack.getValue() : 0;
      }
    }
    String shown = stacks.keySet().stream().filter(s -> s.contains(part)).collect(joining("\n"));
    assertThat(right).as("%s under %s in\n%s", part, start, shown).isGreaterThan(all * 8 / 10);
  }

  @Test
  void stacksLeadFromTheSystemStackAndFromCToTheirGoroutine() {
    Path recording = record("ways", "--", stripped, 200, "leaf", "clock", "c", "collect", "grow");
    Map<String, Long> stacks = Footfall.folded(recording);
    assertUnder(stacks, "main.mix_[i]", MAIN + "main.leaf;main.(*counter).spin;main.mix_[i]");
    assertUnder(stacks, ";time.now", MAIN + "main.clock;time.Now");
    assertUnder(stacks, "spin_in_c", MAIN + "main.inC;main._Cfunc_work_in_c;spin_in_c");
    assertUnder(stacks, "runtime.gcDrain", "stripped;runtime.goexit;");
    assertUnder(stacks, "runtime.copystack", "stripped;runtime.morestack;runtime.newstack;");
    assertThat(Footfall.folded(recording, "--all-frames").keySet())
        .anyMatch(stack -> stack.contains("runtime.cgocall;runtime.asmcgocall;spin_in_c"));
  }

  /** These need the process, so each way runs last, and long enough for a busy recorder. */
  @Test
  void cCodeWithNoFramePointerHasItsGoCallers() {
    Map<String, Long> stacks = Footfall.folded(record("bare", "--", stripped, 1500, "unlinked"));
    assertUnder(stacks, "spin_unlinked", MAIN + "main.unlinked;main._Cfunc_work_unlinked;spin_");
  }

  @Test
  void aCallFromCHasTheGoCodeThatCalledC() {
    Map<String, Long> stacks = Footfall.folded(record("back", "--", stripped, 1000, "callback"));
    assertUnder(stacks, "main.leaf", MAIN + "main.callback;main._Cfunc_call_back;");
    assertThat(stacks.keySet()).anyMatch(stack -> stack.contains(";calledBack;main.calledBack"));
  }

  @Test
  void aSignalsHandlerHasTheCodeThatItInterrupted() {
    Tools.recordingPerf();
    Path recording = record("signal", "--", stripped, 600, "signals");
    assertUnder(Footfall.folded(recording, "--all-frames"), "igtramp", MAIN + "main.signals;");
  }

  @Test
  void aWaitInCHasItsGoCallers() {
    Path recording = record("wall", "--wall", "--", stripped, 60, "sleep");
    assertUnder(
        Footfall.folded(recording),
        "clock_nanosleep",
        MAIN + "main.sleepInC;main._Cfunc_sleep_in_c;");
  }

  @Test
  void inspectAndProbeTakeTheTablesNames() {
    assertThat(Footfall.output("inspect", stripped, "main.(*counter).spin")).contains("paths.go");
    for (String function : List.of("main.leaf", "runtime.cgocallbackg")) {
      assertThat(Footfall.output("probe", stripped, function, "--print")).hasLineCount(1);
    }
  }
}
