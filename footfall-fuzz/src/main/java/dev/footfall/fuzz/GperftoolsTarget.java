package dev.footfall.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;

/** The CPU profile of gperftools, in each size and order of words. */
final class GperftoolsTarget implements ImportedTarget {
  private static final long[] WORDS = {
    0, 3, 0, 10_000, 0, 5, 3, 0x401151, 0x401151, 0x401298, 2, 1, 0x7f001234, 0, 1, 0
  };
  private static final String MAPPINGS =
      """
      build=/wordcount
      00401000-00402000 r-xp 00001000 08:01 77 $build
      00402000-00403000 rw-p 00002000 08:01 77 $build
      7f000000-7f100000: /lib/libc.so.6
      """;

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    seeds.keep(seeds.example("recording/wordcount"));
    for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
      for (int size : List.of(Integer.BYTES, Long.BYTES)) {
        ByteSink out = new ByteSink(order);
        Arrays.stream(WORDS).forEach(word -> out.unsigned(word, size));
        Files.write(seeds.seed(order + "-" + size), out.bytes(MAPPINGS.getBytes(UTF_8)).toArray());
      }
    }
  }
}
