package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Small inputs that ask for much work. The timeout is for work that grows with their square. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InputLimitsTest {
  private static final int MOST_FRAMES = 16_384;

  @TempDir Path directory;

  private Path file(byte[] content) throws IOException {
    return Files.write(Files.createTempFile(directory, "input", ""), content);
  }

  private Path file(String content) throws IOException {
    return file(content.getBytes(UTF_8));
  }

  private static void assertRefused(String cause, Object... command) {
    Run run = Footfall.attempt(command);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err().lines().toList().getLast()).startsWith("footfall: error:").contains(cause);
  }

  @Test
  void anEndlessLineIsRefusedByEachReader() throws IOException {
    Path text = file("1 10 f;g 1\n" + "x".repeat(Lines.MAX_LENGTH + 1));
    Path program = Project.root().resolve("examples/recording/wordcount");
    String cause = "at offset 0xb: a line has no end within 16 MiB";
    assertRefused(cause, "report", text);
    assertRefused(cause, "jit", "list", text);
    assertRefused(cause, "pgo", text, "--binary", program, "-o", "-");
  }

  @Test
  void theDeepestStackIsWrittenInEveryFormat() throws IOException {
    Path deepest = file("comm" + ";f".repeat(MOST_FRAMES) + " 1\n");
    for (String format : List.of("top", "folded", "html", "pprof", "firefox")) {
      assertThat(Footfall.output("report", deepest, "--format", format)).isNotEmpty();
    }
    Path deep = file("comm" + ";f".repeat(1100) + " 1");
    assertThat(Footfall.output("report", deep, "--format=tree", "--percent-limit=0"))
        .endsWith("%  " + "  ".repeat(1024) + "[1100] f\n");
  }

  @Test
  void aDeeperStackIsRefused() throws IOException {
    String cause = "a stack has more than 16,384 frames";
    assertRefused("line 1: " + cause, "report", file("c" + ";f".repeat(MOST_FRAMES + 1) + " 1\n"));
    assertRefused(cause, "report", file("c 1 1.000000: x:\n" + "\t10 f (a)\n".repeat(20_000)));
    assertRefused(cause, "report", file(pprof(1, /* inlined */ 200, /* calls */ 200)));
  }

  @Test
  void weightsThatWouldWrapAroundAreRefused() throws IOException {
    Path heavy = file(("c;f " + "9".repeat(18) + "\n").repeat(19));
    assertRefused("add up to more than 63 bits", "report", heavy);
    assertRefused("add up to more than 63 bits", "diff", heavy, heavy);
  }

  @Test
  void pprofHasALimitOnSampleTypes() throws IOException {
    assertThat(Footfall.output("report", file(pprof(256, 2, 1)), "--format", "folded"))
        .isEqualTo("f;f_[i] 1\n");
    assertRefused("more than 256 sample types", "report", file(pprof(257, 1, 1)));
  }

  /** One sample, which repeats one location, which repeats one function. */
  private static byte[] pprof(int types, int inlined, int calls) {
    ByteSink profile = new ByteSink();
    ByteSink location = new ByteSink().u8(1 << 3).u8(1);
    ByteSink sample = new ByteSink();
    for (int i = 0; i < types; i++) {
      field(profile, 1, new ByteSink().u8(1 << 3).u8(1));
      sample.u8(2 << 3).u8(1);
    }
    for (int i = 0; i < inlined; i++) {
      field(location, 4, new ByteSink().u8(1 << 3).u8(1));
    }
    for (int i = 0; i < calls; i++) {
      sample.u8(1 << 3).u8(1);
    }
    field(field(profile, 2, sample), 4, location);
    field(profile, 5, new ByteSink().u8(1 << 3).u8(1).u8(2 << 3).u8(1));
    return field(field(profile, 6, new ByteSink()), 6, new ByteSink().u8('f')).toArray();
  }

  private static ByteSink field(ByteSink message, int number, ByteSink value) {
    return message.u8(number << 3 | 2).uleb128(value.size()).bytes(value);
  }

  @Test
  void longLinesOfScriptTextTakeLinearTime() throws IOException {
    int many = 300_000;
    String text =
        ("c 1 1.000000: x:\n\t10 f (/" + "1".repeat(many) + ")\n")
            + ("  a" + ":1 (".repeat(many) + "\n")
            + (" 10 " + "(".repeat(many) + "\n");
    assertThat(Footfall.leaves(file(text))).containsEntry("f", 1L);
  }

  @Test
  void anEventThatIsNamedInsideAnothersLineIsNoEvent() {
    String line = "PERF_RECORD_MMAP 1/1: [0x1000(0x1000) @ 0]: x /a ".repeat(100);
    PerfScript script = new PerfScript(Bytes.of("t", line.getBytes(UTF_8)), 1, new Diagnostics());
    assertThat(script.sideband()).hasSize(1);
  }

  @Test
  void aProcessInheritsThroughSoManyForksAndNoMore() throws IOException {
    RawRecording recording = new RawRecording().mmap(1, 1, 0x1000, 0x1000, 0, "/no/such/app");
    for (int pid = 1; pid <= 1025; pid++) {
      recording.fork(pid, pid + 1, 1 + pid);
    }
    recording.sample(1025, 5000, 0x1000).sample(1026, 5000, 0x1000);
    assertThat(Footfall.leaves(file(recording.asFile()))).containsOnlyKeys("[app]", "[unknown]");
  }

  @Test
  void snapshotsThatNearlyOverlapEverywhereAreJoinedInLinearTime() throws IOException {
    ByteSink packets = new ByteSink();
    for (int i = 0; i < 100_000; i++) {
      packets.u64(0x8202820282028202L).u64(0x8202820282028202L).u64(/* PSBEND */ 0x2302);
    }
    byte[] second = packets.toArray();
    byte[] first = second.clone();
    Arrays.fill(first, first.length - Long.BYTES, first.length, (byte) 1);
    ByteSink file = new ByteSink().bytes(snapshotMode().asPipe());
    for (byte[] snapshot : List.of(first, second)) {
      file.bytes(auxHeader(snapshot.length, 0)).bytes(snapshot);
    }
    assertThat(Footfall.output("trace", file(file.toArray()), "--json")).contains("instructions");
  }

  @Test
  void aTraceOfACpuThatCannotExistIsDamage() throws IOException {
    ByteSink file = new ByteSink().bytes(snapshotMode().asPipe()).bytes(auxHeader(8, 8192)).u64(0);
    assertRefused("CPU 8192, which cannot exist", "trace", file(file.toArray()), "--strict");
  }

  private static RawRecording snapshotMode() {
    return new RawRecording()
        .record(
            RecordType.AUXTRACE_INFO,
            0,
            body -> RawRecording.words(body, /* Intel PT */ 1, 0, 0, 0, 0, 0, 0, 0, 0, 1));
  }

  private static ByteSink auxHeader(int size, int cpu) {
    ByteSink header = new ByteSink().u32(RecordType.AUXTRACE).u16(0).u16(48).u64(size);
    return header.u64(0).u64(0).u32(0).u32(1).u32(cpu).u32(0);
  }

  /** Functions of one size, whose code is left out. */
  private Path dumpOfBlanks(int count, int size) throws IOException {
    ByteSink dump = new ByteSink().u32(0x4a695444).u32(1).u32(40).u32(62).u32(0).u32(1).zeros(16);
    for (long i = 0; i < count; i++) {
      dump.u32(0).u32(58).u64(1).u32(1).u32(1).u64(i << 32).u64(i << 32).u64(size).u64(i);
      dump.cString("f");
    }
    return file(dump.toArray());
  }

  @Test
  void aConvertedDumpCannotGrowWithoutBound() throws IOException {
    List<Object> convert = List.of("jit", "convert", "--format", "perf", "-o", "/dev/null");
    assertThat(Footfall.attempt(convert, dumpOfBlanks(1, 200 << 20)).err())
        .contains("1 function had too large a size");
    assertRefused("would grow more than 100 times", convert, dumpOfBlanks(2000, 1 << 20));
  }

  @Test
  void aPackHasALimitOnItsFilesAndUsesAMemberOnce() throws IOException {
    Files.write(directory.resolve("r"), new RawRecording().sample(1, 1, 0x1000).asFile());
    String entry = "{\"role\":\"recording\",\"member\":\"r\",\"name\":\"%d\"}";
    Run twice =
        Footfall.attempt("info", "--json", pack(entry.formatted(1) + "," + entry.formatted(2)));
    assertThat(twice.out()).containsPattern("\"samples\" ?: ?1,");
    assertThat(twice.err()).isEmpty();
    assertRefused("more than 250,000 files", "info", pack("{},".repeat(250_000) + "{}"));
  }

  private Path pack(String files) throws IOException {
    String manifest = "footfall-pack.json";
    Files.writeString(directory.resolve(manifest), "{\"version\":1,\"files\":[" + files + "]}");
    Run.output(directory, Tools.require("tar"), "cf", "pack", "--format=ustar", manifest, "r");
    return directory.resolve("pack");
  }
}
