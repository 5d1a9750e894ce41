package dev.footfall.internal.analysis.imported;

import static dev.footfall.internal.analysis.imported.ImportedSamples.ABSENT;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackLimits;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the CPU profile of gperftools. It is made of words of the profiled machine, and ends in the
 * text of {@code /proc/self/maps}:
 *
 * <pre>
 * 0 3 0 MICROSECONDS 0       the header
 * COUNT DEPTH ADDRESS...     each stack, leaf first
 * 0 1 0                      the end
 * </pre>
 */
public final class GperftoolsReader {
  private static final int HEADER_WORDS = 5;
  private static final String BUILD = "build=";
  private static final String BUILD_MARK = "$build";

  /** Twice the longest path. */
  private static final int LONGEST_LINE = 8192;

  private record Mapping(long end, long bias, CodeFile file) {}

  private final Bytes words;
  private final int wordSize;
  private final TreeMap<Long, Mapping> mappings = new TreeMap<>(Long::compareUnsigned);
  private String program = "";

  private GperftoolsReader(Bytes words, int wordSize) {
    this.words = words;
    this.wordSize = wordSize;
  }

  public static boolean recognizes(Bytes content) {
    return open(content) != null;
  }

  public static ImportedSamples read(Bytes content, Diagnostics diagnostics) {
    return Objects.requireNonNull(open(content)).readSamples(diagnostics);
  }

  private static @Nullable GperftoolsReader open(Bytes content) {
    for (int size = Long.BYTES; size >= Integer.BYTES; size /= 2) {
      for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
        GperftoolsReader reader = new GperftoolsReader(content.withOrder(order), size);
        if (reader.hasHeader()) {
          return reader;
        }
      }
    }
    return null;
  }

  private boolean hasHeader() {
    return words.size() >= (long) HEADER_WORDS * wordSize
        && word(0) == 0
        && word(1) == 3
        && word(2) == 0
        && word(3) > 0
        && word(3) <= Integer.MAX_VALUE
        && word(4) == 0;
  }

  private ImportedSamples readSamples(Diagnostics diagnostics) {
    ImportedSamples samples = new ImportedSamples(words);
    long end = HEADER_WORDS;
    while (hasStack(end) && word(end) != 0) {
      end += 2 + word(end + 1);
    }
    if (hasStack(end)) {
      long text = (end + 2 + word(end + 1)) * wordSize;
      readMappings(words.slice(text, words.size() - text), samples);
    } else {
      diagnostics.damage(
          words.malformed(end * wordSize, "the profile is damaged or cut short").getMessage()
              + "; the rest is lost, with the list of its files");
    }
    samples.markFileOffsets();
    int event = samples.event(new Metric("cpu", Metric.NANOSECONDS));
    int thread = samples.thread(new ThreadLabel(ABSENT, ABSENT, program));
    for (long at = HEADER_WORDS; at < end; at += 2 + word(at + 1)) {
      IntArrayList path = new IntArrayList();
      for (long level = 0; level < word(at + 1); level++) {
        long address = word(at + 2 + level);
        // The signal handler's unwinder may find the interrupted instruction a second time.
        if (level != 1 || address != word(at + 2)) {
          path.add(samples.location(locate(level == 0 ? address : address - 1)));
        }
      }
      long weight = (long) Math.min(word(at) * 1e3 * word(3), Long.MAX_VALUE);
      samples.add(event, thread, samples.stack(path), ABSENT, ABSENT, word(at), weight);
    }
    return samples;
  }

  private boolean hasStack(long at) {
    long left = words.size() / wordSize - at - 2;
    return left >= 0
        && word(at) >= 0
        && Long.compareUnsigned(word(at + 1), Math.min(left, StackLimits.MOST_FRAMES)) <= 0;
  }

  private long word(long index) {
    return wordSize == Long.BYTES ? words.u64(index * wordSize) : words.u32(index * wordSize);
  }

  private void readMappings(Bytes text, ImportedSamples samples) {
    Pattern form =
        Pattern.compile(
            "(\\p{XDigit}{1,16})-(\\p{XDigit}{1,16}):?(?: ++(\\S{4}) ++(\\p{XDigit}{1,16}) ++\\S++ ++\\d++)? ++(.+)");
    String build = "";
    for (Lines lines = new Lines(text); lines.next(); ) {
      String line = lines.rest();
      Matcher fields = form.matcher(line);
      if (line.length() > LONGEST_LINE) {
        continue;
      }
      if (line.startsWith(BUILD)) {
        build = line.substring(BUILD.length());
      } else if (fields.matches() && (fields.group(3) == null || fields.group(3).contains("x"))) {
        long start = Long.parseUnsignedLong(fields.group(1), 16);
        long offset = fields.group(4) == null ? 0 : Long.parseUnsignedLong(fields.group(4), 16);
        String path = fields.group(5);
        if (path.startsWith(BUILD_MARK)) {
          samples.charge(build.length());
          path = build + path.substring(BUILD_MARK.length());
        }
        CodeFile file = new CodeFile(path, null, CodeKind.NATIVE);
        program = mappings.isEmpty() ? file.shortName() : program;
        mappings.put(
            start, new Mapping(Long.parseUnsignedLong(fields.group(2), 16), offset - start, file));
      }
    }
  }

  private Location locate(long address) {
    Map.Entry<Long, Mapping> below = mappings.floorEntry(address);
    return below == null || Long.compareUnsigned(address, below.getValue().end()) >= 0
        ? ImportedFrames.unnamed(ImportedFrames.NO_FILE, address)
        : ImportedFrames.unnamed(below.getValue().file(), address + below.getValue().bias());
  }
}
