package dev.footfall.internal.jitdump;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.Warning;
import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.testing.Project;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class JitDumpTest {
  private static final int V8 = 0xdeadbeef;
  private static final int OPROFILE = 0x4f74496a;

  private final Diagnostics diagnostics = new Diagnostics();

  @Test
  void readsADumpThatOprofileWrote() {
    Bytes file = Bytes.map(Project.shared("cases/jit/oprofile-x86_64.dump"));
    CodeHistory history = Runtimes.historyOf(JitDump.read(file, diagnostics), diagnostics);
    long start = history.dump().firstTime();
    assertThat(describe(history.liveAt(start)))
        .containsExactly(
            "10000000 9/9 alpha 0=alpha.toy:10 3=alpha.toy:11 8=inl.toy:3",
            "10000100 0/32 no_code_bytes",
            "10000200 48/48 wide");
    assertThat(describe(history.liveAt(start + JitDump.NANOS_PER_SECOND)))
        .containsExactly(
            "10000000 9/9 beta",
            "10000100 0/32 no_code_bytes",
            "10000210 16/16 narrow",
            "10000300 9/9 dup",
            "10000320 9/9 dup",
            "10000400 0/0 zero_size");
    assertThat(diagnostics.messages()).isEmpty();
  }

  @Test
  void readsOprofileInEitherByteOrderAndWordSize() {
    List<RawDump> dumps =
        List.of(
            oprofileBody(
                new RawDump(LITTLE_ENDIAN).fields(OPROFILE, 1, 39, 8, 4, 5L, "elf32-i386"), 0x1002),
            oprofileBody(
                new RawDump(BIG_ENDIAN).fields(OPROFILE, 1, 46, 0, 0, -1, 5L, "elf32-powerpc"),
                0x1002),
            oprofileBody(
                new RawDump(BIG_ENDIAN).fields(OPROFILE, 1, 43, 0, 0, -1, 5L, "elf64-s390"),
                0x1002L));
    for (RawDump dump : dumps) {
      assertThat(finalCode(dump)).containsExactly("1000 4/4 f 2=a.c:9");
      assertThat(dump.history(diagnostics).dump().header().time()).isEqualTo(5_000_000_000L);
    }
  }

  private static RawDump oprofileBody(RawDump dump, Object lineAddress) {
    return dump.record(0, 5, 0x1000L, 0x9000L, 4, -1, "f", new byte[] {1, 2, 3, 4})
        .record(3, 5, 0x9000L, 1, -1, lineAddress, 9, "a.c");
  }

  @Test
  void aLineRecordWhoseSizeWasNeverPatchedIsReadByItsEntries() {
    RawDump dump =
        new RawDump(LITTLE_ENDIAN)
            .fields(OPROFILE, 1, 45, 8, 8, 0, 5L, "elf64-x86-64")
            .record(0, 5, 0x1000L, 0L, 4, 0, "f")
            .fields(3, 0, 5L, 0x1000L, 1, 0, 0x1000L, 9, "a.c")
            .record(0, 6, 0x2000L, 0L, 4, 0, "g");
    assertThat(finalCode(dump)).containsExactly("1000 0/4 f 0=a.c:9", "2000 0/4 g");
  }

  @Test
  void linesAreMatchedByAddressAndFollowAMove() {
    for (ByteOrder order : List.of(LITTLE_ENDIAN, BIG_ENDIAN)) {
      RawDump dump = batch(order);
      assertThat(finalCode(dump))
          .containsExactly("2000 8/8 g 0=b.c:5", "3000 8/8 f 0=a.c:1 4=a.c:2");
      assertThat(dump.history(diagnostics).dump().clock()).isEqualTo(JitDump.Clock.MONOTONIC);
    }
  }

  /** As LLVM's ORC writes, with garbage for flags; and with a repeated file and a newer record. */
  private static RawDump batch(ByteOrder order) {
    return RawDump.perf(order, 0, 0x7f0031L)
        .record(2, 10, 0x1000L, 2L, 0x1000L, 1, 0, "a.c", 0x1004L, 2, 0, "\u00ff")
        .record(2, 10, 0x2000L, 1L, 0x2000L, 5, 0, "b.c")
        .record(99, 10, 1L)
        .load(11, "f", 0x1000, 8, 1)
        .load(12, "g", 0x2000, 8, 2)
        .record(1, 13, 7, 7, 0x3000L, 0x1000L, 0x3000L, 8L, 1L);
  }

  @Test
  void timesMayRunBackwards() {
    CodeHistory history =
        RawDump.perf(0, 0)
            .load(20, "f", 0x1000, 8, 1)
            .load(10, "g", 0x2000, 8, 2)
            .history(diagnostics);
    assertThat(history.events()).extracting(CodeEvent::time).containsExactly(10L, 20L);
  }

  @Test
  void theBiasThatLlvmAddsToLineAddressesIsRemoved() {
    RawDump dump =
        RawDump.perf(0, 0)
            .record(2, 1, 0x1000L, 2L, 0x1040L, 1, 0, "a.c", 0x1044L, 2, 0, "a.c")
            .load(2, "f", 0x1000, 8, 1);
    assertThat(finalCode(dump)).containsExactly("1000 8/8 f 0=a.c:1 4=a.c:2");
  }

  @Test
  void oneTableThatStartsEarlyShowsThatThereIsNoBias() {
    RawDump dump =
        RawDump.perf(0, 0)
            .record(2, 1, 0x1000L, 1L, 0x1040L, 1, 0, "a.c")
            .load(2, "f", 0x1000, 99, 1)
            .record(2, 3, 0x2000L, 1L, 0x2004L, 2, 0, "a.c")
            .load(4, "g", 0x2000, 8, 2);
    assertThat(finalCode(dump)).containsExactly("1000 99/99 f 64=a.c:1", "2000 8/8 g 4=a.c:2");
  }

  @Test
  void fileNamesThatNodeOverwroteAreRestoredAlsoForInlinedCode() {
    String garbage = "t\u00ee\3\0\0\0\0\0mh\u0082\u008a\0371\u00f5\u00b9";
    RawDump dump =
        RawDump.perf(V8, 0)
            .load(1, "JS:^get x /home/my app/lib/util.js:1:1", 0x2000, 8, 1)
            .record(
                2,
                2,
                0x1000L,
                3L,
                0x1040L,
                3,
                1,
                garbage + "n.js",
                0x1042L,
                8,
                1,
                garbage + "/util.js",
                0x1044L,
                4,
                1,
                garbage + "n.js",
                new byte[3])
            .load(3, "JS:*f /home/my app/main.js:2:13", 0x1000, 8, 2);
    assertThat(finalCode(dump).getFirst())
        .endsWith(
            " 0=/home/my app/main.js:3 2=/home/my app/lib/util.js:8 4=/home/my app/main.js:4");
  }

  @Test
  void theLinesOfAJvmtiAgentMarkWhereTheirCodeEnds() {
    RawDump dump =
        RawDump.perf(0, 0)
            .record(2, 1, 0x1000L, 2L, 0x1002L, 1, 0, "A.java", 0x1006L, 2, 0, "A.java")
            .load(2, "LA;f()V", 0x1000, 8, 1);
    assertThat(finalCode(dump)).containsExactly("1000 8/8 LA;f()V 0=A.java:1 2=A.java:2 6=:0");
  }

  @Test
  void theUnwindHeaderMayComeFirstOrLast() {
    byte[] frame = {8, 0, 0, 0, 0, 0, 0, 0};
    byte[] header = {1, 0x1b, 3, 0x3b};
    RawDump dump =
        RawDump.perf(0, 0)
            .record(4, 1, 12L, 4L, 12L, header, frame)
            .load(2, "f", 0x1000, 8, 1)
            .record(4, 3, 12L, 4L, 12L, frame, header)
            .load(4, "g", 0x2000, 8, 2);
    assertThat(dump.history(diagnostics).events())
        .hasSize(2)
        .allSatisfy(event ->
            assertThat(event.function().unwind().ehFrame().toArray(0, 8)).isEqualTo(frame));
  }

  @Test
  void aDumpCutAnywhereGivesItsWholeRecords() {
    byte[] whole =
        RawDump.perf(0, 0).load(1, "f", 0x1000, 6, 1).load(2, "g", 0x2000, 6, 2).toArray();
    for (int size = 40; size <= whole.length; size++) {
      Diagnostics messages = new Diagnostics();
      JitDump dump = JitDump.read(Bytes.of("d", Arrays.copyOf(whole, size)), messages);
      assertThat(dump.records()).hasSize((size - 40) / 64);
      assertThat(messages.messages()).hasSize((size - 40) % 64 == 0 ? 0 : 1);
    }
  }

  @Test
  void badLinesOfAPerfMapAreSkippedAndCounted() {
    String map =
        "# map\r\n0x0000000000001000 0x10 int A.f(int, long)\r\n\r\n2000 zz g\n3000 8\n4000 8 h";
    JitDump dump = JitDump.read(Bytes.of("m", map.getBytes(UTF_8)), diagnostics);
    assertThat(describe(Runtimes.historyOf(dump, diagnostics).liveAt(0)))
        .containsExactly("1000 0/16 int A.f(int, long)", "4000 0/8 h");
    assertThat(diagnostics.messages())
        .extracting(Warning::text)
        .containsExactly("m: line 1: not START SIZE NAME; 3 lines skipped");
    assertThatThrownBy(() -> JitDump.read(Bytes.of("m", "hello".getBytes(UTF_8)), diagnostics))
        .hasMessage("m: not a perf jitdump, an OProfile dump or a perf map");
  }

  @Test
  void tiersOfOneFunctionGetOneName() {
    assertThat(
            List.of(
                "JS:~f a.js:1:2", "JS:*f a.js:1:2", "JS:+'f a.js:1:2", "LazyCompile:^f a.js:1:2"))
        .extracting(Runtimes::withoutTier)
        .containsOnly("JS:f a.js:1:2");
    assertThat(Runtimes.withoutTier("void [A] B::C()[OptimizedTier1]"))
        .isEqualTo("void [A] B::C()");
    assertThat(Runtimes.withoutTier("RegExp:*a")).isEqualTo("RegExp:*a");
  }

  @Property(seed = "3", tries = 1500)
  void aDamagedDumpIsUsedOrRefusedInOneLine(
      @ForAll @IntRange(max = 1000) int place, @ForAll byte value, @ForAll boolean oprofile)
      throws IOException {
    RawDump header =
        new RawDump(LITTLE_ENDIAN).fields(OPROFILE, 1, 45, 8, 8, 0, 5L, "elf64-x86-64");
    byte[] bytes = (oprofile ? oprofileBody(header, 0x1002L) : batch(LITTLE_ENDIAN)).toArray();
    bytes[place % bytes.length] = value;
    Diagnostics messages = new Diagnostics();
    try {
      CodeHistory history =
          Runtimes.historyOf(JitDump.read(Bytes.of("d", bytes), messages), messages);
      JitElf.writeAll(history, OutputStream.nullOutputStream(), messages);
      DumpConverter.convert(
          history, JitFormat.OPROFILE_DUMP, 1, OutputStream.nullOutputStream(), messages);
    } catch (FootfallException e) {
      assertThat(e.getMessage()).startsWith("d: ").doesNotContain("\n");
    }
  }

  private List<String> finalCode(RawDump dump) {
    List<String> code = describe(dump.history(diagnostics).liveAt(Long.MAX_VALUE));
    assertThat(diagnostics.messages()).isEmpty();
    return code;
  }

  /** Address, bytes present/size, name and lines. */
  static List<String> describe(LiveCode live) {
    return live.all().stream()
        .map(placed -> {
          JitFunction function = placed.function();
          return "%x %d/%d %s"
                  .formatted(
                      placed.address(), function.code().size(), function.size(), function.name())
              + function.lines().rows().stream()
                  .map(row -> " " + row.offset() + "=" + row.file() + ":" + row.line())
                  .collect(Collectors.joining());
        })
        .toList();
  }
}
