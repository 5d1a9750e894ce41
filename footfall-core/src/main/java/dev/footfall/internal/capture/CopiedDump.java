package dev.footfall.internal.capture;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.cursors.LongCursor;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.jitdump.KeptDumps;
import dev.footfall.internal.jitdump.LiveParts;
import dev.footfall.internal.jitdump.LiveParts.Part;
import dev.footfall.internal.jitdump.SampledParts;
import dev.footfall.internal.linux.GrowingFile;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One dump or map on its way into a recording. Behind the copy it gives the file's disk space back,
 * except where a later file of the recording will need the code again.
 *
 * <p>It copies either all of the file, or only the functions that samples have.
 */
final class CopiedDump {
  /** Samples wait meanwhile, so a round copies no more than this. */
  private static final int MOST_AT_ONCE = 1 << 20;

  private static final long GROWTH_BETWEEN_RELEASES = 4 << 20;

  /** A runtime keeps the start mapped, as the sign that it writes a dump. */
  private static final long MAPPED_START = 64 << 10;

  /** Samples come late, and must be seen before the code that has since replaced theirs. */
  private static final long LAG_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final String name;
  private final GrowingFile file;
  private final @Nullable LiveParts live;
  private final @Nullable SampledParts sampled;

  /** What the current file of the recording still lacks, of what earlier ones have. */
  private final Deque<Part> toRepeat = new ArrayDeque<>();

  private long sizeInRecording;
  private long lastRelease;
  private long settledSize;
  private long recentSize;
  private long recentTime = System.nanoTime();

  /** {@code mayRepeat} says whether {@link #beginAgain} may be called. */
  CopiedDump(File dump, boolean mayRepeat, boolean onlySampled) {
    name = dump.getName();
    file = new GrowingFile(dump);
    sampled = onlySampled ? new SampledParts() : null;
    if (sampled != null) {
      live = sampled.live();
    } else {
      live = mayRepeat ? new LiveParts(name.endsWith(".map")) : null;
    }
  }

  /** Takes addresses that samples of its process had when the file was no larger than this. */
  void sampled(LongHashSet addresses, long size) {
    if (sampled != null) {
      for (LongCursor address : addresses) {
        sampled.sampled(address.value, size);
      }
    }
  }

  /** How much of a file of this size may be read while more samples are to come. */
  long readableOf(long size) {
    if (System.nanoTime() - recentTime >= LAG_NANOS) {
      recentTime = System.nanoTime();
      settledSize = recentSize;
      recentSize = size;
    }
    return sampled == null ? size : settledSize;
  }

  /**
   * Appends records with the next bytes up to an offset, and returns whether there were any.
   *
   * @throws FootfallException if the file cannot be read
   */
  boolean copySome(long size, ByteSink records) {
    long before = file.position();
    byte[] bytes;
    if (sampled != null) {
      bytes = readSampled(sampled, size);
    } else {
      bytes = toRepeat.isEmpty() ? readOn(size) : repeatSome();
    }
    if (file.position() - lastRelease >= GROWTH_BETWEEN_RELEASES) {
      lastRelease = file.position();
      release();
    }
    KeptDumps.wrap(name, sizeInRecording, bytes, records);
    sizeInRecording += bytes.length;
    return bytes.length > 0 || file.position() > before;
  }

  /** From here on the records are for a new file, and start with the code that is still there. */
  void beginAgain() {
    sizeInRecording = 0;
    toRepeat.clear();
    if (sampled != null) {
      sampled.beginAgain();
    } else if (live != null) {
      toRepeat.addAll(live.parts());
    }
  }

  private byte[] readOn(long size) {
    if (size <= file.position()) {
      return new byte[0];
    }
    byte[] bytes = file.readTo(Math.min(size, file.position() + MOST_AT_ONCE));
    if (sampled != null) {
      sampled.follow(bytes);
    } else if (live != null) {
      live.follow(bytes);
    }
    return bytes;
  }

  private byte[] readSampled(SampledParts parts, long size) {
    readOn(size);
    ByteSink bytes = new ByteSink();
    for (Part part : parts.take()) {
      bytes.bytes(file.read(part.start(), part.end()));
    }
    return bytes.toArray();
  }

  private byte[] repeatSome() {
    ByteSink bytes = new ByteSink();
    while (!toRepeat.isEmpty() && bytes.size() < MOST_AT_ONCE) {
      Part part = toRepeat.removeFirst();
      long end = Math.min(part.end(), part.start() + MOST_AT_ONCE);
      if (end < part.end()) {
        toRepeat.addFirst(new Part(end, part.end()));
      }
      bytes.bytes(file.read(part.start(), end));
    }
    return bytes.toArray();
  }

  private void release() {
    List<Part> needed = new ArrayList<>(live == null ? List.of() : live.parts());
    needed.add(new Part(file.position(), file.position()));
    long start = MAPPED_START;
    for (Part part : needed) {
      file.release(start, part.start());
      start = Math.max(start, part.end());
    }
  }
}
