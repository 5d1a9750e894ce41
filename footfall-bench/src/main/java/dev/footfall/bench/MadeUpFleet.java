package dev.footfall.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Many different recordings, each a random draw from the samples of one real one, under the name of
 * one of many hosts. Recording each for real would take hours.
 */
final class MadeUpFleet {
  private static final int HOSTS = 500;

  // Of perf.data as a pipe has it.
  private static final int HEADER_SIZE = 16;
  private static final int RECORD_SIZE = 6;
  private static final int SAMPLE = 9;
  private static final int FEATURE = 80;
  private static final int HOSTNAME = 3;
  private static final int TEXT_OF_FEATURE = 20;

  private final ByteBuffer whole;
  private final List<Integer> records = new ArrayList<>();
  private int samples;

  /** Records a command, with these options and its own after them. */
  MadeUpFleet(Bench bench, String name, Object... recorded) throws IOException {
    Path stream =
        bench.cached(
            name + ".pipe",
            file ->
                bench.run(
                    "sh",
                    "-c",
                    "exec \"$@\" > \"$0\"",
                    file,
                    bench.footfall(),
                    "record",
                    "-z0",
                    "-o",
                    "-",
                    List.of(recorded)));
    whole = ByteBuffer.wrap(Files.readAllBytes(stream)).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = HEADER_SIZE; at < whole.limit(); at += whole.getChar(at + RECORD_SIZE)) {
      records.add(at);
      samples += whole.getInt(at) == SAMPLE ? 1 : 0;
    }
  }

  int samples() {
    return samples;
  }

  /** Writes a recording that has about {@code share} of the samples. */
  void write(int number, double share, Path file) throws IOException {
    Random random = new Random(number);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(whole.array(), 0, HEADER_SIZE);
    for (int at : records) {
      if (whole.getInt(at) == FEATURE && whole.getLong(at + Long.BYTES) == HOSTNAME) {
        whole.put(at + TEXT_OF_FEATURE, ("h" + number % HOSTS + "\0").getBytes(UTF_8));
      }
      if (whole.getInt(at) != SAMPLE || random.nextDouble() < share) {
        out.write(whole.array(), at, whole.getChar(at + RECORD_SIZE));
      }
    }
    Files.write(file, out.toByteArray());
  }
}
