package dev.footfall.internal.perfdata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PerfDataWriterTest {
  private static final String BUILD_ID = "0123456789abcdef";
  private static final DeclaredEvent BRANCHES =
      new DeclaredEvent(
          "bursts",
          attr(0).samples(SampleField.CALLCHAIN).branches(AttrBuilder.BRANCH_ANY),
          List.of(7L, 8L));
  private static final DeclaredEvent LOADS =
      new DeclaredEvent("loads", attr(1).samples(SampleField.ADDR | SampleField.RAW), List.of(9L));

  @TempDir Path directory;

  @Test
  void perfReadsEveryKindOfRecordAndFeature() {
    try (PerfDataWriter writer = start()) {
      writer
          .features()
          .text(Features.HOSTNAME, "atlas")
          .cpus(4, 3)
          .commandLine(List.of("footfall", "record"))
          .clockReference(new Features.ClockReference(1, 2_000_000_000L, 1000))
          .buildId(new BuildIdEntry("/opt/app", BUILD_ID, CpuMode.USER));
    }

    assertThat(perf("report", "-D"))
        .contains("PERF_RECORD_COMM exec: app:10/10", "PERF_RECORD_FORK(10:11):(10:10)")
        .contains("PERF_RECORD_EXIT(10:11):(10:10)", "[0x1000(0x2000) @ 0x3000 <" + BUILD_ID)
        .contains("]: r--p /opt/app", "10/11: 0x1200 period: 5", "1: 0000000000001200")
        .contains("0: 0000000000001100 -> 0000000000001200 0 cycles M")
        .contains("10/10: 0x1300 period: 1 addr: 0x5008");
    assertThat(perf("evlist").lines()).containsExactly("bursts", "loads");
    assertThat(perf("buildid-list")).containsPattern(BUILD_ID + " +/opt/app");
    assertThat(perf("report", "--header-only"))
        .contains("hostname : atlas", "nrcpus online : 3", "cmdline : footfall record")
        .contains("clockid: monotonic (1)");
    Diagnostics diagnostics = new Diagnostics();
    assertThat(PerfData.open(directory.resolve("perf.data"), diagnostics).census().samples())
        .isEqualTo(2);
    assertThat(diagnostics.messages()).isEmpty();
  }

  @Test
  void aWriterThatNeverFinishesLeavesWhatItFlushed() throws IOException {
    Path left = directory.resolve("killed.data");
    try (PerfDataWriter writer = start()) {
      writer.flush();
      Files.copy(directory.resolve("perf.data"), left);
    }

    assertThat(perf("script", "-i", left, "-G", "-F", "ip").lines().map(String::strip))
        .containsExactly("1200", "1300");
    Diagnostics diagnostics = new Diagnostics();
    assertThat(PerfData.open(left, diagnostics).census().samples()).isEqualTo(2);
    assertThat(diagnostics.messages().getFirst().text()).contains("killed or is still running");
  }

  private PerfDataWriter start() {
    PerfDataWriter writer =
        new PerfDataWriter(directory.resolve("perf.data"), List.of(BRANCHES, LOADS));
    RecordEncoder records = writer.encoder(BRANCHES);
    records.comm(new CommRecord(10, 10, "app", true));
    records.mmap(new MmapRecord(10, 10, 0x1000, 0x2000, 0x3000, true, "/opt/app", BUILD_ID));
    records.mmap(new MmapRecord(10, 10, 0x5000, 0x1000, 0x5000, false, "/opt/app", null));
    records.at(100).fork(new TaskRecord(10, 10, 11, 10, false));
    SampleValues sample = new SampleValues().at(CpuMode.USER, 0x1200).period(5);
    sample.caller(CpuMode.MARKER_USER).caller(0x1200).branch(0x1100, 0x1200, true);
    records.at(200).sample(10, 11, sample);
    sample.at(CpuMode.USER, 0x1300).dataAddress(0x5008).raw(new byte[] {1, 2, 3, 4, 5});
    writer.encoder(LOADS).at(300).sample(10, 10, sample);
    records.at(400).exit(new TaskRecord(10, 10, 11, 10, false));
    writer.finishRound();
    return writer;
  }

  private static AttrBuilder attr(int config) {
    return new AttrBuilder(EventAttr.TYPE_SOFTWARE, config)
        .period(1)
        .flags(EventAttr.SAMPLE_ID_ALL)
        .samples(SampleField.IDENTIFIER | SampleField.IP | SampleField.TID)
        .samples(SampleField.TIME | SampleField.PERIOD | SampleField.CPU);
  }

  private String perf(Object... arguments) {
    return Run.output(directory, Tools.require("perf"), Run.words(arguments));
  }
}
