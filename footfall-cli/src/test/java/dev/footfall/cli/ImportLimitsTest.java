package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Zstandard;
import dev.footfall.testing.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Small profiles of other tools that ask for much work. The timeout is for endless work. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ImportLimitsTest {
  private static final String TOO_MUCH = "its stacks and names come to more than 8 times its size";

  @TempDir Path directory;

  private Path file(byte[] content) throws IOException {
    return Files.write(Files.createTempFile(directory, "input", ""), content);
  }

  private void assertRefused(String cause, byte[] content) throws IOException {
    Run run = Footfall.attempt("report", file(content));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).hasLineCount(1).startsWith("footfall: error:").contains(cause);
  }

  /** One chain of calls, with a sample in each of the last. */
  private static byte[] cpuProfile(int depth, int sampled) {
    StringBuilder json = new StringBuilder("{\"nodes\":[{\"id\":0}");
    for (int id = 1; id < depth; id++) {
      int hits = id >= depth - sampled ? 1 : 0;
      json.append(",{\"id\":%d,\"parent\":%d,\"hitCount\":%d}".formatted(id, id - 1, hits));
    }
    return json.append("]}").toString().getBytes(UTF_8);
  }

  @Test
  void aV8TreeCannotStandForTheSquareOfItsSize() throws IOException {
    assertThat(Footfall.folded(file(cpuProfile(16_000, 3)))).hasSize(3);
    assertRefused(TOO_MUCH, cpuProfile(16_000, 16_000));
  }

  @Test
  void scriptTextHasALimitOnEvents() throws IOException {
    StringBuilder text = new StringBuilder();
    for (int event = 0; event <= 8192; event++) {
      text.append("c 1 1.000000: 1 e").append(event).append(":\n\t10 f (/a)\n\n");
    }
    assertRefused("has more than 8,192 events", text.toString().getBytes(UTF_8));
  }

  private static ByteSink field(ByteSink message, int number, ByteSink value) {
    return message.u8(number << 3 | 2).uleb128(value.size()).bytes(value);
  }

  private static ByteSink numbers(long... fieldsAndValues) {
    ByteSink message = new ByteSink();
    for (int i = 0; i < fieldsAndValues.length; i += 2) {
      message.u8(fieldsAndValues[i] << 3).uleb128(fieldsAndValues[i + 1]);
    }
    return message;
  }

  /** It has a sample type, and a function with the name that is string 1. */
  private static ByteSink pprof(String secondString) {
    ByteSink profile = field(new ByteSink(), 1, numbers(1, 1));
    field(field(profile, 5, numbers(1, 1, 2, 1)), 6, new ByteSink());
    field(profile, 6, new ByteSink().u8('f'));
    return field(profile, 6, new ByteSink().bytes(secondString.getBytes(UTF_8)));
  }

  @Test
  void manyPprofStacksCannotShareOneHugeLocation() throws IOException {
    ByteSink huge = numbers(1, 1);
    for (int i = 0; i < 10_000; i++) {
      field(huge, 4, numbers(1, 1));
    }
    ByteSink profile = field(pprof(""), 4, huge);
    for (int id = 2; id < 10_000; id++) {
      field(field(profile, 4, numbers(1, id, 3, id)), 2, numbers(1, id, 1, 1, 2, 1));
    }
    assertRefused(TOO_MUCH, profile.toArray());
  }

  @Test
  void manyPprofMappingsShareOneLongPath() throws IOException {
    ByteSink profile = field(pprof("x".repeat(4 << 20)), 2, numbers(1, 1, 2, 7));
    field(profile, 4, field(numbers(1, 1), 4, numbers(1, 1)));
    for (int id = 1; id < 2000; id++) {
      field(profile, 3, numbers(1, id, 5, 2));
    }
    assertThat(Footfall.leaves(file(profile.toArray()))).containsOnlyKeys("f");
  }

  private static byte[] gperftools(String mappings) {
    ByteSink profile = new ByteSink();
    for (long word : new long[] {0, 3, 0, 10_000, 0, 5, 1, 0x1000, 0, 1, 0}) {
      profile.u64(word);
    }
    return profile.bytes(mappings.getBytes(UTF_8)).toArray();
  }

  @Test
  void theBuildOfGperftoolsIsPutInOnceAndNotWithoutEnd() throws IOException {
    assertThat(Footfall.leaves(file(gperftools("build=/no/app\n1000-2000: $build\n"))))
        .containsOnlyKeys("[app]");
    assertRefused(
        TOO_MUCH, gperftools("build=" + "x".repeat(8000) + "\n1-2 $build".repeat(100_000)));
    String endless = "1-2" + " ".repeat(1 << 20) + "x\u2028\n";
    assertThat(Footfall.leaves(file(gperftools(endless)))).containsOnlyKeys("[unknown]");
  }

  /** A chunk that starts with a checkpoint, whose distance leads to the one before it. */
  private static byte[] jfr(int distance, ByteSink events) {
    ByteSink chunk = new ByteSink(ByteOrder.BIG_ENDIAN).cString("FLR").u16(2).u16(1);
    chunk.u64(68 + 7 + events.size()).u64(68).u64(68).zeros(36);
    return chunk.u8(7).u8(1).u8(0).u8(0).u8(distance).u8(0).u8(0).bytes(events).toArray();
  }

  private static ByteSink negative(ByteSink out, long value) {
    for (int i = 0; i < 8; i++) {
      out.u8((value >> (7 * i)) | 0x80);
    }
    return out.u8(value >> 56);
  }

  @Test
  void jfrEventsAndCheckpointsThatLeadInACircleNeverReachTheParser() throws IOException {
    assertRefused("Expected metadata event", jfr(0, new ByteSink()));

    String cause = "the JFR recording is cut short, damaged or still being written";
    assertRefused(cause, jfr(0, negative(new ByteSink(), -7).u8(9)));
    ByteSink second = negative(new ByteSink().u8(15).u8(1).u8(0).u8(0), -7).u8(0).u8(0);
    assertRefused(cause, jfr(7, second));
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(stored)) {
      out.write(content);
    }
    return stored.toByteArray();
  }

  @Test
  void layersOfCompressionCannotMultiply() throws IOException {
    Zstandard.load();
    byte[] frame = Zstd.compress(new byte[1 << 20]);
    ByteSink frames = new ByteSink();
    for (int i = 0; i < 20_000; i++) {
      frames.bytes(frame);
    }
    assertRefused("expands more than 10,000 times", gzip(gzip(frames.toArray())));
  }

  @Test
  void aDictionaryOfXzCannotFillTheHeap() throws IOException {
    ByteSink xz = new ByteSink().u8(0xfd).cString("7zXZ");
    ByteSink block = new ByteSink().u8(2).u8(0).u8(/* LZMA2 */ 0x21).u8(1).u8(/* 192 MiB */ 31);
    for (byte[] part : new byte[][] {new byte[2], block.zeros(3).toArray()}) {
      CRC32 checksum = new CRC32();
      checksum.update(part);
      xz.bytes(part).u32(checksum.getValue());
    }
    assertRefused("too large a dictionary", xz.toArray());
  }
}
