package dev.footfall.internal.export.trace;

import dev.footfall.internal.export.encoding.Protobuf;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.trace.Timeline;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Set;

/** Streams a timeline as a Perfetto trace: track events on thread tracks, with interned names. */
public final class PerfettoWriter implements Timeline {
  private static final int TRACE_PACKET = 1;

  private static final int PACKET_TIMESTAMP = 8;
  private static final int PACKET_SEQUENCE = 10;
  private static final int PACKET_TRACK_EVENT = 11;
  private static final int PACKET_INTERNED_DATA = 12;
  private static final int PACKET_SEQUENCE_FLAGS = 13;
  private static final int PACKET_TRACK_DESCRIPTOR = 60;
  private static final int STATE_CLEARED = 1;
  private static final int NEEDS_STATE = 2;

  private static final int TRACK_UUID = 1;
  private static final int TRACK_PROCESS = 3;
  private static final int TRACK_THREAD = 4;
  private static final int DESCRIPTOR_PID = 1;
  private static final int THREAD_TID = 2;
  private static final int THREAD_NAME = 5;
  private static final int PROCESS_NAME = 6;

  private static final int INTERNED_EVENT_NAMES = 2;
  private static final int NAME_ID = 1;
  private static final int NAME_TEXT = 2;

  private static final int EVENT_TYPE = 9;
  private static final int EVENT_NAME_ID = 10;
  private static final int EVENT_TRACK = 11;
  private static final int SLICE_BEGIN = 1;
  private static final int SLICE_END = 2;
  private static final int INSTANT = 3;

  private static final int SEQUENCE = 1;

  /** Above the ids of thread tracks, which are small so that events are short. */
  private static final long PROCESS_TRACKS = 1L << 40;

  private static final long NO_ID = 0;
  private static final int LONGEST_EVENT = 64;
  private static final int WIRE_TYPE_BITS = 3;
  private static final int LENGTH_DELIMITED = 2;
  private static final int VARINT_MORE = 0x80;
  private static final long MORE_BITS = 0x8080808080808080L;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Holds the place of a length. */
  private static final int LATER = 1;

  // The fixed bytes of an event, around its time, its name and its track.
  private static final long PACKET_HEAD =
      word(messageTag(TRACE_PACKET), LATER, tag(PACKET_TIMESTAMP));
  private static final long UNNAMED_EVENT_HEAD =
      word(tag(PACKET_SEQUENCE), SEQUENCE, messageTag(PACKET_TRACK_EVENT), LATER);
  private static final long NAMED_EVENT_HEAD =
      word(
          tag(PACKET_SEQUENCE),
          SEQUENCE,
          tag(PACKET_SEQUENCE_FLAGS),
          NEEDS_STATE,
          messageTag(PACKET_TRACK_EVENT),
          LATER,
          tag(EVENT_NAME_ID));
  private static final long EVENT_TAIL = word(tag(EVENT_TYPE), 0, tag(EVENT_TRACK));

  private final OutputStream out;
  private final Protobuf trace = new Protobuf();
  private final Protobuf packet = new Protobuf();
  private final Protobuf inner = new Protobuf();
  private final Set<Integer> processes = new HashSet<>();
  private final byte[] events = new byte[1 << 16];
  private int size;

  public PerfettoWriter(OutputStream out) {
    this.out = out;
    send(packet.varint(PACKET_SEQUENCE_FLAGS, STATE_CLEARED));
  }

  @Override
  public void track(int track, ThreadLabel thread, String processName) {
    if (processes.add(thread.pid())) {
      Protobuf process = new Protobuf().varint(DESCRIPTOR_PID, thread.pid());
      long uuid = PROCESS_TRACKS + Integer.toUnsignedLong(thread.pid());
      describe(uuid, TRACK_PROCESS, process.string(PROCESS_NAME, processName));
    }
    Protobuf descriptor =
        new Protobuf()
            .varint(DESCRIPTOR_PID, thread.pid())
            .varint(THREAD_TID, thread.tid())
            .string(THREAD_NAME, thread.command());
    describe(id(track), TRACK_THREAD, descriptor);
  }

  @Override
  public void name(int name, String text) {
    Protobuf entry = new Protobuf().varint(NAME_ID, id(name)).string(NAME_TEXT, text);
    inner.clear().message(INTERNED_EVENT_NAMES, entry);
    send(packet.message(PACKET_INTERNED_DATA, inner).varint(PACKET_SEQUENCE_FLAGS, NEEDS_STATE));
  }

  @Override
  public void begin(int track, long time, int name) {
    event(SLICE_BEGIN, track, time, id(name));
  }

  @Override
  public void end(int track, long time) {
    event(SLICE_END, track, time, NO_ID);
  }

  @Override
  public void instant(int track, long time, int name) {
    event(INSTANT, track, time, id(name));
  }

  /** Writes what is still buffered. */
  public void flush() {
    try {
      out.write(events, 0, size);
      size = 0;
      trace.drainTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Events come by the hundred million, so they are encoded in place. Their lengths fit a byte. */
  private void event(int type, int track, long time, long name) {
    if (size > events.length - LONGEST_EVENT) {
      flush();
    }
    int start = size;
    int at = varint(put(start, PACKET_HEAD), time);
    at = put(at, name == NO_ID ? UNNAMED_EVENT_HEAD : NAMED_EVENT_HEAD);
    int eventStart = name == NO_ID ? at : at - 1;
    at = name == NO_ID ? at : varint(at, name);
    size = varint(put(at, EVENT_TAIL | (long) type << Byte.SIZE), id(track));
    events[eventStart - 1] = (byte) (size - eventStart);
    events[start + 1] = (byte) (size - start - 2);
  }

  /** Writes the bytes of a word, lowest first, which end with the last that is not 0. */
  private int put(int at, long bytes) {
    WORD.set(events, at, bytes);
    return at + Long.BYTES - Long.numberOfLeadingZeros(bytes | 1) / Byte.SIZE;
  }

  private int varint(int at, long value) {
    if ((value & -VARINT_MORE) == 0) {
      events[at] = (byte) value;
      return at + 1;
    }
    long groups = spread(value);
    long rest = value >>> (Long.SIZE - Long.BYTES);
    if (rest != 0) {
      return varint(put(at, groups | MORE_BITS), rest);
    }
    return put(at, groups | (MORE_BITS & (Long.highestOneBit(groups) - 1)));
  }

  /** Gives each 7 of the low 56 bits a byte. {@link Long#expand} is slow on many processors. */
  private static long spread(long value) {
    long halves = (value & 0xfffffffL) | (value & 0xfffffff0000000L) << 4;
    long quarters = (halves & 0x3fff00003fffL) | (halves & 0xfffc0000fffc000L) << 2;
    return (quarters & 0x7f007f007f007fL) | (quarters & 0x3f803f803f803f80L) << 1;
  }

  private static int tag(int field) {
    return field << WIRE_TYPE_BITS;
  }

  private static int messageTag(int field) {
    return tag(field) | LENGTH_DELIMITED;
  }

  private static long word(int... bytes) {
    long word = 0;
    for (int i = 0; i < bytes.length; i++) {
      word |= (long) bytes[i] << (Byte.SIZE * i);
    }
    return word;
  }

  private void describe(long uuid, int field, Protobuf descriptor) {
    inner.clear().varint(TRACK_UUID, uuid).message(field, descriptor);
    send(packet.message(PACKET_TRACK_DESCRIPTOR, inner));
  }

  private void send(Protobuf message) {
    trace.message(TRACE_PACKET, message.varint(PACKET_SEQUENCE, SEQUENCE));
    message.clear();
    flush();
  }

  private static long id(int number) {
    return number + 1L;
  }
}
