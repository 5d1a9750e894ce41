package dev.footfall.cli;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Recordings of random stacks in the sample program, from any host and time. */
final class MadeUpSource {
  static final Path BINARY = Project.fixture("formats/sample");
  static final Instant MONDAY = Instant.parse("2027-01-04T00:00:00Z");

  private static final int FEATURE = 80;
  private static final long BASE = 0x5500_0000_0000L;
  private static final List<String> THREADS = List.of("main", "worker-1", "worker-2", "gc");

  private MadeUpSource() {}

  static Path write(Path file, long seed, String host, Instant start) throws IOException {
    Random random = new Random(seed);
    Section text =
        ElfFile.open(BINARY).sections().stream()
            .filter(section -> section.name().equals(".text"))
            .findFirst()
            .orElseThrow();
    RawRecording recording = new RawRecording();
    recording.record(
        FEATURE,
        0,
        out -> out.u64(Features.HOSTNAME).u32(host.length() + 1).cString(host).align(8));
    long wallClock = TimeUnit.SECONDS.toNanos(start.getEpochSecond());
    recording.record(
        FEATURE, 0, out -> out.u64(Features.CLOCK_DATA).u32(1).u32(1).u64(wallClock).u64(100));
    int pid = 100 + random.nextInt(30_000);
    long base = BASE + 4096L * random.nextInt(1000);
    recording.comm(pid, 1, THREADS.get(random.nextInt(THREADS.size())), true);
    recording.mmap(pid, 2, base, 1 << 16, 0, BINARY.toString());
    for (int sample = 0; sample < 20; sample++) {
      long[] chain = new long[2 + random.nextInt(3)];
      Arrays.setAll(chain, _ -> base + text.offset() + 1 + random.nextLong(text.size() / 32) * 32);
      chain[0] = -512; // the mark of a user's frames
      recording.sample(pid, 100 + sample, chain[1], chain);
    }
    return Files.write(file, recording.asPipe());
  }
}
