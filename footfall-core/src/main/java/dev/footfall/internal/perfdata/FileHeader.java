package dev.footfall.internal.perfdata;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.nio.ByteOrder;
import java.util.BitSet;

/** Reads what surrounds the records of a file: its header, events and features. */
final class FileHeader {
  static final long MAGIC = 0x32454c4946524550L; // "PERFILE2"
  static final int PIPE_SIZE = 16;
  static final int FILE_SIZE = 104;

  static final int EVENT_TYPES = 56;

  /** Our writer keeps this in the unused offset of the event types until it has finished. */
  static final long UNFINISHED = 0x48534e49464e55L; // "UNFINSH"

  private static final long MAGIC_OF_VERSION_1 = 0x454c494646524550L; // "PERFFILE"
  private static final int ATTR_ENTRY_SIZE = 16;
  private static final int ATTRS = 24;
  static final int DATA = 40;
  private static final int FEATURE_BITS = 72;
  private static final int SECTION_SIZE = 16;

  private final Bytes file;
  private final Diagnostics diagnostics;

  FileHeader(Bytes content, Diagnostics diagnostics) {
    if (!hasMagic(content)) {
      throw new FootfallException(content.name() + ": " + whyNotARecording(content));
    }
    this.file = content.u64(0) == MAGIC ? content : content.withOrder(ByteOrder.BIG_ENDIAN);
    this.diagnostics = diagnostics;
    if (file.size() < PIPE_SIZE || (file.u64(8) != PIPE_SIZE && file.size() < FILE_SIZE)) {
      throw file.malformed(file.size(), "the recording is cut short inside its header");
    }
  }

  static boolean hasMagic(Bytes content) {
    return content.size() >= 8
        && (content.u64(0) == MAGIC || content.u64(0) == Long.reverseBytes(MAGIC));
  }

  /** Fills {@code events} and {@code features}, and returns the records. */
  Bytes read(EventTable events, Features features) {
    if (isPipe()) {
      return file.slice(PIPE_SIZE, file.size() - PIPE_SIZE);
    }
    readEvents(events);
    long start = file.u64(DATA);
    long size = file.u64(DATA + 8);
    if (!file.contains(start, 0)) {
      throw file.malformed(file.size(), "the recording is cut short before its first record");
    }
    long present = file.size() - start;
    if (file.u64(EVENT_TYPES) == UNFINISHED) {
      damage(
          EVENT_TYPES, "it is marked unfinished, so the recorder was killed or is still running");
      boolean wasFinishing = file.contains(start, size) && startsFeatureTable(start + size);
      return file.slice(start, wasFinishing ? size : present);
    }
    if (size == 0 && !startsFeatureTable(start)) {
      damage(DATA + 8, "the data size is 0, so the recorder was killed or is still running");
      return file.slice(start, present);
    }
    if (!file.contains(start, size)) {
      damage(
          file.size(),
          "the file ends " + Text.count(size - present, "byte") + " before its records do");
      return file.slice(start, present);
    }
    readFeatures(start + size, features);
    return file.slice(start, size);
  }

  boolean announces(int feature) {
    return featureBits().get(feature);
  }

  private boolean isPipe() {
    return file.u64(8) == PIPE_SIZE;
  }

  private void damage(long offset, String problem) {
    diagnostics.damage(
        file.malformed(offset, problem).getMessage()
            + "; its whole records are used, and its build ids and event names are lost");
  }

  /** A finished recording with no records has its features where a killed one has records. */
  private boolean startsFeatureTable(long offset) {
    return file.contains(offset, SECTION_SIZE)
        && file.u64(offset) > offset
        && file.contains(file.u64(offset), file.u64(offset + 8));
  }

  private void readEvents(EventTable events) {
    long entrySize = file.u64(ATTR_ENTRY_SIZE);
    if (entrySize < EventAttr.MINIMUM_SIZE + SECTION_SIZE) {
      throw file.malformed(ATTR_ENTRY_SIZE, "an event cannot have " + entrySize + " bytes");
    }
    long idBytes = 0;
    for (Cursor in = section(ATTRS).cursor(0); in.remaining() >= entrySize; ) {
      Bytes attr = in.slice(entrySize - SECTION_SIZE);
      Bytes ids = file.slice(in.u64(), in.u64());
      idBytes += ids.size();
      if (idBytes > file.size()) {
        throw in.malformed("the events have more ids than fit in the file");
      }
      events.add(attr, ids);
    }
    if (file.contains(file.u64(EVENT_TYPES), file.u64(EVENT_TYPES + 8))) {
      events.addOldTypes(section(EVENT_TYPES));
    }
  }

  private void readFeatures(long table, Features features) {
    BitSet present = featureBits();
    int lost = 0;
    String firstProblem = "";
    long entry = table;
    for (int bit = present.nextSetBit(0); bit >= 0; bit = present.nextSetBit(bit + 1)) {
      try {
        features.add(bit, section(entry));
      } catch (MalformedException e) {
        if (lost++ == 0) {
          firstProblem = String.valueOf(e.getMessage());
        }
      }
      entry += SECTION_SIZE;
    }
    if (lost > 0) {
      diagnostics.damage(firstProblem + "; " + Text.count(lost, "header feature") + " lost");
    }
  }

  /** The bitmap is an array of C longs, so a 32-bit big-endian one has its halves exchanged. */
  private BitSet featureBits() {
    long[] words = new long[4];
    if (file.u64(8) >= FILE_SIZE) {
      file.copy(FEATURE_BITS, words, 0, words.length);
    }
    boolean bigEndian = file.order().equals(ByteOrder.BIG_ENDIAN);
    if (bigEndian && Long.bitCount(words[0] >>> 32) > Integer.bitCount((int) words[0])) {
      for (int i = 0; i < words.length; i++) {
        words[i] = Long.rotateLeft(words[i], 32);
      }
    }
    return BitSet.valueOf(words);
  }

  private Bytes section(long at) {
    return file.slice(file.u64(at), file.u64(at + 8));
  }

  private static String whyNotARecording(Bytes content) {
    if (content.size() == 0) {
      return "is empty";
    }
    if (content.size() >= 8 && content.u64(0) == MAGIC_OF_VERSION_1) {
      return "is in the perf.data format of Linux 3.1 and earlier, which is not supported";
    }
    String kind =
        switch (content.size() < 4 ? 0 : content.i32(0)) {
          case 0x464c457f -> "it is an ELF file";
          case 0x4a695444, 0x4454694a, 0x4f74496a, 0x6a49744f -> "it is a JIT dump";
          case 0xfd2fb528, 0x587a37fd, 0x00088b1f, 0x08088b1f ->
              "it is compressed; unpack it first";
          default -> "it does not start with PERFILE2";
        };
    return "not a perf.data recording (" + kind + ")";
  }
}
