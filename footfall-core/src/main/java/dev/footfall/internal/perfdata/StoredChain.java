package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.function.LongConsumer;

/**
 * The call chain that takes the place of a sample's registers and copy of the stack, in an event
 * that {@link EventAttr#isUnwound}. It reads as one of the kernel's:
 *
 * <pre>
 * the kernel's part   MARKER_USER   leaf   caller + 1   caller + 1 ...   [cut]
 * </pre>
 *
 * A stack that is not whole ends in an entry that is no address: 0x0c07 in its top 16 bits, and a
 * number for the cause in its lowest 32.
 */
public final class StoredChain implements LongConsumer {
  /** With the longest part that the kernel adds by default, and a probe's fields, these fit. */
  public static final int MOST_FRAMES = 7500;

  private static final long CUT = 0x0c07L << 48;

  /** Ends a chain that was too long for its record. */
  public static final long NO_ROOM = CUT;

  private static final int WORDS = RecordEncoder.MAX_RECORD_SIZE / Long.BYTES;

  private final long[] frames = new long[MOST_FRAMES + 1];
  private final long[] words = new long[WORDS];
  private final ByteBuffer buffer;
  private final LongBuffer bufferOfWords;
  private final Bytes record;
  private int count;

  public StoredChain() {
    MemorySegment memory = Arena.ofAuto().allocate(RecordEncoder.MAX_RECORD_SIZE, Long.BYTES);
    buffer = memory.asByteBuffer().order(ByteOrder.nativeOrder());
    bufferOfWords = buffer.asLongBuffer();
    record = Bytes.of("an unwound sample", memory);
  }

  public static boolean isCut(long entry) {
    return (entry & -(1L << Integer.SIZE)) == CUT;
  }

  /** Of an entry that {@link #isCut}. */
  public static int causeOf(long entry) {
    return (int) entry;
  }

  public void clear() {
    count = 0;
  }

  /** Adds the next frame towards the root, by an address inside its instruction. */
  @Override
  public void accept(long address) {
    if (count < MOST_FRAMES) {
      frames[count] = count == 0 ? address : address + 1;
      count++;
    }
  }

  public void cut(int cause) {
    frames[count++] = CUT | cause;
  }

  /** The sample with this chain, at offset 0 of bytes that the next call overwrites. */
  public Bytes replacingCopyIn(PerfRecord original, Sample sample) {
    Bytes bytes = original.bytes();
    long fixed = sample.event().attr().sampleType() & SampleField.BEFORE_CHAIN;
    int lengthField = 1 + Long.bitCount(fixed);
    original.window().copy(bytes, original.offset(), words, lengthField);
    int next = lengthField + 1;
    for (int i = 0;
        i < sample.callChainLength() && sample.callChain(i) != CpuMode.MARKER_USER;
        i++) {
      words[next++] = sample.callChain(i);
    }
    long after = original.offset() + (lengthField + 1L + sample.callChainLength()) * Long.BYTES;
    int wordsAfter = (int) ((sample.userRegistersOffset() - after) / Long.BYTES);
    int cgroupWords = sample.event().attr().samples(SampleField.CGROUP) ? 1 : 0;
    int room = WORDS - wordsAfter - cgroupWords - next - 1;
    if (count > 0 && room > 0) {
      words[next++] = CpuMode.MARKER_USER;
      System.arraycopy(frames, 0, words, next, Math.min(count, room));
      next += Math.min(count, room);
      words[next - 1] = count > room ? NO_ROOM : words[next - 1];
    }
    words[lengthField] = next - 1L - lengthField;
    if (wordsAfter > 0) {
      bytes.copy(after, words, next, wordsAfter);
      next += wordsAfter;
    }
    if (cgroupWords > 0) {
      words[next++] = sample.cgroup();
    }
    bufferOfWords.put(0, words, 0, next);
    buffer.putShort(PerfRecord.SIZE_FIELD, (short) (next * Long.BYTES));
    return record;
  }
}
