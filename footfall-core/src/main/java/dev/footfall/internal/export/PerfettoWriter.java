package dev.footfall.internal.export;

import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.Timeline;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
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
    int packetStart = open(size, TRACE_PACKET);
    int at = varint(varint(packetStart, PACKET_TIMESTAMP, time), PACKET_SEQUENCE, SEQUENCE);
    at = name == NO_ID ? at : varint(at, PACKET_SEQUENCE_FLAGS, NEEDS_STATE);
    int eventStart = open(at, PACKET_TRACK_EVENT);
    at = name == NO_ID ? eventStart : varint(eventStart, EVENT_NAME_ID, name);
    size = varint(varint(at, EVENT_TYPE, type), EVENT_TRACK, id(track));
    events[eventStart - 1] = (byte) (size - eventStart);
    events[packetStart - 1] = (byte) (size - packetStart);
  }

  /** Starts a message, and returns where its content goes: after a byte for its length. */
  private int open(int at, int field) {
    events[at] = (byte) (field << WIRE_TYPE_BITS | LENGTH_DELIMITED);
    return at + 2;
  }

  private int varint(int start, int field, long value) {
    int at = start;
    events[at++] = (byte) (field << WIRE_TYPE_BITS);
    for (; (value & -VARINT_MORE) != 0; value >>>= Byte.SIZE - 1) {
      events[at++] = (byte) (value | VARINT_MORE);
    }
    events[at] = (byte) value;
    return at + 1;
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
