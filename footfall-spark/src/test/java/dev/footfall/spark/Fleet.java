package dev.footfall.spark;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** Directories of recordings whose content is known. */
final class Fleet {
  /** More than a merge keeps apart, so that a source that came twice would be summed twice. */
  static final int ROTATED = 48;

  /** Those, a recording's directory, two packs, the example and a V8 profile. */
  static final int SOURCES = ROTATED + 5;

  static final Instant MONDAY = Instant.parse("2027-01-04T23:00:00Z");

  /** Above any real process id, so that no map in /tmp is taken for its own. */
  private static final int PID = 5_000_001;

  private static final long MAIN = 0x10000;
  private static final long PARSE = 0x10100;
  private static final long RENDER = 0x10200;
  private static final int HOSTNAME = 3;
  private static final int DIR_FORMAT = 24;
  private static final int CLOCK_DATA = 29;

  private Fleet() {}

  /** Inputs of every kind in nested directories, with a duplicate and none that is bad. */
  static Path writeMixed(Path top) throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < ROTATED; i++) {
      String host = "web" + i % 3;
      write(
          top.resolve("rack " + i % 2).resolve(host).resolve("app.data." + i),
          host,
          MONDAY.plusSeconds(600L * i),
          1 + random.nextInt(50),
          random.nextInt(50));
    }
    Path threads = Files.createDirectories(top.resolve("rack 0/web0/threads.data"));
    Files.write(threads.resolve("data"), file(process(), Map.of(DIR_FORMAT, buffer(8).putLong(1))));
    Files.write(threads.resolve("data.0"), samples(new RawRecording(), 7, 9).records());

    Files.copy(Project.fixture("formats/pack-1.pack"), top.resolve("stacks.pack"));
    Files.copy(Project.fixture("formats/branches.pack"), top.resolve("branches[1].pack"));
    Path example = Project.root().resolve("examples/recording/perf.data");
    Files.copy(example, top.resolve("example.data"));
    try (OutputStream copy =
        new XZOutputStream(
            Files.newOutputStream(top.resolve("example.data.xz")), new LZMA2Options(0))) {
      Files.copy(example, copy);
    }
    Files.writeString(
        top.resolve("node.cpuprofile"),
        """
        {"nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
                   {"id": 2, "callFrame": {"functionName": "serve", "url": "a.js"}}],
         "startTime": 0, "endTime": 3000, "samples": [2, 2], "timeDeltas": [1000, 1000]}
        """);
    Files.writeString(top.resolve("_SUCCESS"), "");
    return top;
  }

  /** An empty file, one that is cut short, and one that the recorder has not finished. */
  static void writeBad(Path directory) throws IOException {
    Files.writeString(directory.resolve("empty.data"), "");
    byte[] whole = samples(process(), 3, 4).asFile();
    Files.write(directory.resolve("cut.data"), Arrays.copyOf(whole, whole.length - 20));
    byte[] header = new RawRecording().header(0);
    System.arraycopy(header, 0, whole, 0, header.length);
    Files.write(directory.resolve("growing.data"), whole);
  }

  /** So many samples in two functions of a JIT, which only the map beside the file names. */
  static Path write(Path file, String host, Instant start, int parse, int render)
      throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(
        file.resolveSibling("perf-" + PID + ".map"),
        "%x 100 main\n%x 100 parse\n%x 100 render\n".formatted(MAIN, PARSE, RENDER));
    long wallClock = start.getEpochSecond() * 1_000_000_000;
    return Files.write(
        file,
        file(
            samples(process(), parse, render),
            Map.of(
                HOSTNAME, buffer(68).putInt(64).put(host.getBytes(US_ASCII)),
                CLOCK_DATA, buffer(24).putInt(1).putInt(1).putLong(wallClock).putLong(0))));
  }

  private static RawRecording process() {
    return new RawRecording().comm(PID, 1, "app", true).mmap(PID, 2, MAIN, 0x1000, 0, "//anon");
  }

  private static RawRecording samples(RawRecording recording, int parse, int render) {
    for (int i = 0; i < parse + render; i++) {
      long leaf = (i < parse ? PARSE : RENDER) + 8;
      recording.sample(PID, 1000 + i, leaf, leaf, MAIN + 16);
    }
    return recording;
  }

  /** Adds perf's feature sections: their bits in the header, then a table and their content. */
  private static byte[] file(RawRecording recording, Map<Integer, ByteBuffer> features) {
    SortedMap<Integer, ByteBuffer> sections = new TreeMap<>(features);
    byte[] plain = recording.asFile();
    int offset = plain.length + 16 * sections.size();
    int size = offset + sections.values().stream().mapToInt(ByteBuffer::capacity).sum();
    byte[] whole = new byte[size];
    ByteBuffer file = ByteBuffer.wrap(whole).order(LITTLE_ENDIAN).put(plain);
    for (var section : sections.entrySet()) {
      ByteBuffer content = section.getValue();
      file.putLong(72, file.getLong(72) | 1L << section.getKey());
      file.putLong(offset).putLong(content.capacity()).put(offset, content, 0, content.capacity());
      offset += content.capacity();
    }
    return whole;
  }

  private static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(LITTLE_ENDIAN);
  }
}
