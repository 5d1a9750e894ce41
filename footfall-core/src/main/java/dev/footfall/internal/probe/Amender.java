package dev.footfall.internal.probe;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.TracepointFormat.Slot;
import dev.footfall.internal.probe.fetch.Fetch;
import dev.footfall.internal.probe.plan.Field;
import dev.footfall.internal.probe.plan.ProbedInstruction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/**
 * Completes what the kernel could not, before a sample is written, so that every reader gets it
 * right: an argument that is a register plus a constant or behind an index, and the caller of a
 * function whose frame is not in the chain of frame pointers.
 */
final class Amender {
  /** A chain starts with the marker for user space, and the probe's own address. */
  private static final int FIRST_CALLER = 2;

  private static final int PUSH_RBP = 0x55;
  private static final int ENDBR64 = 0xfa1e0ff3;

  private final HitReader reader;
  private final int callerField;
  private final boolean[] needsCorrection;
  private final boolean[] kernelMayAddCaller;
  private final ByteSink amended = new ByteSink();
  private final Buffer buffer;

  /** Where an amended record stays until the next. */
  static final class Buffer {
    private final MemorySegment memory =
        Arena.ofAuto().allocate(RecordEncoder.MAX_RECORD_SIZE + (long) Long.BYTES);
    private final Bytes bytes = Bytes.of("a hit", memory);
  }

  Amender(HitReader reader, Bytes binary, Buffer buffer) {
    this.reader = reader;
    this.buffer = buffer;
    callerField = reader.probe.indexOf(Field.CALLER);
    needsCorrection = new boolean[reader.probe.sites().size()];
    kernelMayAddCaller = new boolean[needsCorrection.length];
    for (int i = 0; i < needsCorrection.length; i++) {
      ProbedInstruction site = reader.probe.sites().get(i);
      needsCorrection[i] =
          site.fetches().subList(0, reader.argumentCount).stream()
              .anyMatch(
                  fetch -> fetch != null && (fetch.correction() != 0 || fetch.index() != null));
      kernelMayAddCaller[i] = looksLikeEntry(binary, site.fileOffset());
    }
  }

  /** Null if the sample is right as it is. */
  @Nullable Bytes amend(PerfRecord record, Sample sample) {
    Bytes raw = sample.raw();
    int site = reader.siteIndex(raw);
    long caller = reader.word(callerField, raw);
    int length = sample.callChainLength();
    boolean isThere =
        kernelMayAddCaller[site]
            && length > FIRST_CALLER
            && sample.callChain(FIRST_CALLER) == caller;
    boolean addsCaller =
        caller != 0 && length >= FIRST_CALLER && !isThere && !sample.hasUserRegisters();
    if (!addsCaller && !needsCorrection[site]) {
      return null;
    }
    Bytes body = record.body();
    int chain =
        Long.BYTES * Long.bitCount(sample.event().attr().sampleType() & SampleField.BEFORE_CHAIN);
    int added = addsCaller ? Long.BYTES : 0;
    int cut = addsCaller ? chain + Long.BYTES * (1 + FIRST_CALLER) : 0;
    amended.clear();
    amended.u32(record.type()).u16(record.misc()).u16(PerfRecord.HEADER_SIZE + body.size() + added);
    if (addsCaller) {
      amended
          .bytes(body.slice(0, cut))
          .u64(caller)
          .patch(PerfRecord.HEADER_SIZE + chain, length + 1L, Long.BYTES);
    }
    amended.bytes(body.slice(cut, body.size() - cut));
    int chainSize =
        sample.event().attr().samples(SampleField.CALLCHAIN)
            ? Long.BYTES * (1 + length) + added
            : 0;
    correct(
        reader.probe.sites().get(site),
        raw,
        PerfRecord.HEADER_SIZE + chain + chainSize + Integer.BYTES);
    MemorySegment.copy(
        amended.toArray(), 0, buffer.memory, ValueLayout.JAVA_BYTE, 0, amended.size());
    return buffer.bytes;
  }

  private void correct(ProbedInstruction site, Bytes raw, int rawStart) {
    for (int i = 0; i < reader.argumentCount; i++) {
      Fetch fetch = site.fetches().get(i);
      if (fetch != null && fetch.correction() != 0) {
        Slot slot = reader.slots.get(i);
        amended.patch(rawStart + slot.offset(), slot.number(raw) + fetch.correction(), slot.size());
      } else if (fetch != null && fetch.index() != null) {
        pickElement(i, fetch.index().scale(), raw, rawStart);
      }
    }
  }

  /** An argument that lies beyond what was fetched of its array stays unknown. */
  private void pickElement(int argument, int scale, Bytes raw, int rawStart) {
    Slot slot = reader.slots.get(argument);
    Slot window = reader.slots.get(reader.probe.indexOf(Field.WINDOW + argument));
    long index = reader.word(reader.probe.indexOf(Field.INDEX + argument), raw);
    long value = 0;
    if (index >= 0 && index <= (window.size() - slot.size()) / scale) {
      value = raw.cursor(window.offset() + index * scale).unsigned(slot.size());
      Slot flag = reader.slots.get(reader.unknownFields[argument]);
      amended.patch(rawStart + flag.offset(), 0, flag.size());
    }
    amended.patch(rawStart + slot.offset(), value, slot.size());
  }

  /** Since Linux 6.12, the kernel adds the caller at {@code push %rbp} and at {@code endbr64}. */
  private static boolean looksLikeEntry(Bytes binary, long offset) {
    return binary.u8(offset) == PUSH_RBP
        || (binary.contains(offset, Integer.BYTES) && binary.i32(offset) == ENDBR64);
  }
}
