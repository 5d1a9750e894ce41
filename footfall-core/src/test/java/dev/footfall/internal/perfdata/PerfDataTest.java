package dev.footfall.internal.perfdata;

import static dev.footfall.testing.RawRecording.words;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import dev.footfall.Warning;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.testing.RawRecording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PerfDataTest {
  private final Diagnostics diagnostics = new Diagnostics();

  private PerfData read(byte[] content) {
    return PerfData.read(Bytes.of("test.data", content), diagnostics);
  }

  private static <T> List<T> samples(PerfData data, Function<Sample, T> field) {
    List<T> values = new ArrayList<>();
    Sample sample = data.newSample();
    data.forEachInTimeOrder(record -> {
      if (record.type() == RecordType.SAMPLE) {
        values.add(field.apply(sample.read(record)));
      }
    });
    return values;
  }

  private List<String> messages() {
    return diagnostics.messages().stream().map(Warning::text).toList();
  }

  private static RawRecording numberedSamples(int count) {
    RawRecording recording = new RawRecording();
    for (int i = 1; i <= count; i++) {
      recording.sample(7, i, i);
    }
    return recording;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everySampleFieldIsReadInEitherByteOrder(boolean bigEndian) {
    ByteOrder order = bigEndian ? BIG_ENDIAN : LITTLE_ENDIAN;
    long mispredictedAfter9Cycles = bigEndian ? 1L << 63 | 9L << 44 : 1 | 9 << 4;
    RawRecording recording =
        new RawRecording(order)
            .attr(
                SampleField.WEIGHT_STRUCT - 1,
                0x1f,
                EventAttr.BRANCH_HW_INDEX | EventAttr.BRANCH_COUNTERS,
                0b1010)
            .record(
                RecordType.SAMPLE,
                RawRecording.USER,
                body -> {
                  words(body, 1, 0x400).u32(2).u32(3);
                  words(body, 4, 5, 1, 6).u32(7).u32(0).u64(8);
                  words(body, /* counters */ 1, 100, 90, 9, 1, 0, /* chain */ 2, 10, 11)
                      .u32(4)
                      .u32(12);
                  words(body, /* branches */ 1, 0, 13, 14, mispredictedAfter9Cycles, 0);
                  words(body, /* registers */ 2, 15, 16, /* stack */ 16, 17, 0, 8);
                  words(
                      body, 18, 19, 20, /* registers */ 2, 21, 22, 23, 24, 25, 26, /* aux */ 8, 27);
                });

    for (byte[] content : List.of(recording.asFile(), recording.asPipe())) {
      assertThat(samples(read(content), PerfDataTest::allFields))
          .containsExactly("1024 2 3 4 5 7 8 9 1 10 11 12 13 14 true 9 15 16 8 17 18");
    }
    assertThat(messages()).isEmpty();
  }

  private static String allFields(Sample s) {
    return List.<Object>of(
            s.ip(),
            s.pid(),
            s.tid(),
            s.time(),
            s.dataAddress(),
            s.cpu(),
            s.period(),
            s.counterValue(0),
            s.counterId(0),
            s.callChain(0),
            s.callChain(1),
            s.raw().u32(0),
            s.branchFrom(0),
            s.branchTo(0),
            s.branchFlags(0).mispredicted(),
            s.branchFlags(0).cycles(),
            s.userRegister(1),
            s.userRegister(3),
            s.userStack().size(),
            s.userStack().u64(0),
            s.weight())
        .toString()
        .replaceAll("[\\[\\],]", "");
  }

  @ParameterizedTest
  @ValueSource(ints = {RecordType.COMPRESSED, RecordType.COMPRESSED2})
  void recordsStraddleCompressedRecordsOfAFrameThatNeverEnds(int type) throws IOException {
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    byte[] unfinished;
    try (ZstdOutputStream zstd = new ZstdOutputStream(frame)) {
      zstd.write(numberedSamples(40_000).records());
      zstd.flush();
      unfinished = frame.toByteArray();
    }
    RawRecording outer = new RawRecording();
    for (int at = 0; at < unfinished.length; at += 1001) {
      byte[] part = Arrays.copyOfRange(unfinished, at, Math.min(at + 1001, unfinished.length));
      outer.record(
          type,
          0,
          body ->
              body.bytes(
                  type == RecordType.COMPRESSED
                      ? part
                      : new ByteSink().u64(part.length).bytes(part).align(8).toArray()));
    }

    assertThat(samples(read(outer.asFile()), Sample::ip))
        .hasSize(40_000)
        .isSorted()
        .endsWith(40_000L);
    assertThat(messages()).isEmpty();
  }

  @Test
  void aDeferredUserChainJoinsEverySampleWithItsCookie() {
    long deferred = CpuMode.MARKER_USER_DEFERRED;
    RawRecording recording =
        new RawRecording()
            .sample(7, 1, -9000, CpuMode.MARKER_KERNEL, -9000, deferred, 55)
            .sample(7, 2, -9001, CpuMode.MARKER_KERNEL, -9001, deferred, 55)
            .sample(8, 3, -9002, CpuMode.MARKER_KERNEL, -9002, deferred, 55)
            .sideband(
                RecordType.CALLCHAIN_DEFERRED, 0, 7, 4, body -> words(body, 55, 2, 0x10, 0x20));

    List<List<Long>> userParts =
        samples(
            read(recording.asFile()),
            s -> IntStream.range(3, s.callChainLength()).mapToObj(s::callChain).toList());

    assertThat(userParts).containsExactly(List.of(0x10L, 0x20L), List.of(0x10L, 0x20L), List.of());
  }

  @Test
  void unknownRecordsAreSkippedCountedAndTold() {
    PerfData data =
        read(numberedSamples(1).record(200, 0, body -> body.u64(0)).sample(7, 2, 2).asFile());

    assertThat(samples(data, Sample::ip)).containsExactly(1L, 2L);
    assertThat(messages()).containsExactly("test.data: skipped 1 unknown record (type 200)");
  }

  @Test
  void anUnknownFeatureIsTold() {
    read(numberedSamples(1).record(RecordType.FEATURE, 0, body -> words(body, 77, 1)).asPipe());

    assertThat(messages()).containsExactly("test.data: skipped 1 unknown header feature [77]");
  }

  @Test
  void lossesAreCountedFromBothKindsOfRecord() {
    RawRecording recording =
        numberedSamples(1)
            .sideband(RecordType.LOST, 0, 7, 2, body -> words(body, 1, 5))
            .sideband(RecordType.LOST_SAMPLES, 0, 7, 3, body -> body.u64(7));

    assertThat(read(recording.asFile()).census().lost()).isEqualTo(12);
    assertThat(messages()).singleElement().asString().contains("12 samples lost");
  }

  @Test
  void theTotalThatPerfReadsAtTheEndRepeatsTheLostRecords() {
    RawRecording recording =
        new RawRecording()
            .attr(SampleField.TID | SampleField.TIME, EventAttr.READ_ID | EventAttr.READ_LOST, 0, 0)
            .sideband(RecordType.LOST, 0, 7, 2, body -> words(body, 1, 5))
            .sideband(RecordType.LOST_SAMPLES, 0, 0, 0, body -> body.u64(6));

    assertThat(read(recording.asFile()).census().lost()).isEqualTo(6);
  }

  @Test
  void aKilledRecorderLeavesItsWholeRecords() {
    RawRecording recording = numberedSamples(3);
    byte[] records = recording.records();
    byte[] file =
        new ByteSink().bytes(recording.header(0)).bytes(records, 0, records.length - 5).toArray();

    assertThat(samples(read(file), Sample::ip)).containsExactly(1L, 2L);
    assertThat(messages().get(0)).contains("test.data", "killed");
    assertThat(messages().get(1)).contains("at offset 0x160", "cut short", "43 bytes");
  }

  @Test
  void aSampleThatClaimsTooLongAChainCostsOnlyItself() {
    RawRecording recording =
        numberedSamples(1)
            .record(RecordType.SAMPLE, 2, body -> words(body, 9, 7, 2, 1, 1L << 61))
            .sample(7, 3, 3);

    assertThat(samples(read(recording.asFile()), Sample::ip)).containsExactly(1L, 3L);
    assertThat(messages())
        .singleElement()
        .asString()
        .contains("at offset 0x130", "1 record skipped");
  }

  @Test
  void recordsPastFourGigabytesAreRead(@TempDir Path directory) throws IOException {
    long hole = 5L << 30;
    RawRecording before =
        numberedSamples(1).record(RecordType.AUXTRACE, 0, body -> words(body, hole, 0, 0, 0, 0));
    byte[] after = new RawRecording().sample(7, 2, 2).records();
    Path path = directory.resolve("sparse.data");
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.write(before.header(before.records().length + hole + after.length));
      file.write(before.records());
      file.seek(file.getFilePointer() + hole);
      file.write(after);
    }

    assertThat(samples(PerfData.open(path, diagnostics), Sample::ip)).containsExactly(1L, 2L);
    assertThat(messages()).isEmpty();
  }

  @Property(seed = "1", tries = 100)
  void recordsComeInTimeOrderAndTiesInFileOrder(@ForAll long seed) {
    Random random = new Random(seed);
    RawRecording recording = new RawRecording();
    int count = random.nextInt(200);
    for (int i = 0; i < count; i++) {
      recording.sample(7, i / 20 + random.nextInt(5), i);
      if (random.nextInt(10) == 0) {
        recording.record(RecordType.FINISHED_ROUND, 0, _ -> {});
      }
    }

    assertThat(samples(read(recording.asFile()), s -> s.time() * 1000 + s.ip()))
        .hasSize(count)
        .isSorted();
  }

  @Property(seed = "1", tries = 100)
  void aFileCutAnywhereGivesExactlyTheRecordsBeforeTheCut(@ForAll long seed) {
    byte[] whole = numberedSamples(20).asFile();
    int recordSize = (whole.length - RawRecording.DATA_OFFSET) / 20;
    int kept = new Random(seed).nextInt(20 * recordSize);

    PerfData data = read(Arrays.copyOf(whole, RawRecording.DATA_OFFSET + kept));

    assertThat(data.census().samples()).isEqualTo(kept / recordSize);
    assertThat(diagnostics.messages())
        .anyMatch(message -> message.severity() == Warning.Severity.DAMAGE);
  }
}
