package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.MalformedException;
import org.jspecify.annotations.Nullable;

/** One framed record. It is a flyweight: an iteration moves it on, so do not keep it. */
public final class PerfRecord {
  public static final int HEADER_SIZE = 8;

  /** Where the header has the record's size, in two bytes. */
  public static final int SIZE_FIELD = 6;

  /** What {@link #time} gives for a record that has none. */
  public static final long NO_TIME = -1;

  private final EventTable events;
  private final WordWindow window = new WordWindow();
  private Bytes bytes = Bytes.EMPTY;
  private long base;
  private long offset;
  private int type;
  private int misc;
  private int size;

  PerfRecord(EventTable events) {
    this.events = events;
  }

  @SuppressWarnings("ReferenceEquality") // as in Sample.read
  void moveTo(RecordStream stream, long newOffset) {
    if (bytes != stream.bytes()) {
      bytes = stream.bytes();
    }
    base = stream.base();
    offset = newOffset;
    long header = window.wordAt(bytes, offset);
    type = window.firstHalf(header);
    int miscAndSize = window.secondHalf(header);
    misc = window.isBigEndian() ? miscAndSize >>> 16 : miscAndSize & 0xffff;
    size = window.isBigEndian() ? miscAndSize & 0xffff : miscAndSize >>> 16;
  }

  /** A {@link RecordType}. */
  public int type() {
    return type;
  }

  public int misc() {
    return misc;
  }

  public CpuMode cpuMode() {
    return CpuMode.of(misc);
  }

  /** Its place in the order in which records were written. */
  public long position() {
    return base + offset;
  }

  /** What follows the header, without the sample id. */
  public Bytes body() {
    return bytes.slice(offset + HEADER_SIZE, size - HEADER_SIZE - sampleIdSize());
  }

  /** The data that follows an AUXTRACE or TRACING_DATA record, and that its size leaves out. */
  public Bytes payload() {
    return bytes.slice(offset + size, payloadSize());
  }

  /** The event that produced a kernel record. Null if that is one the recording never declared. */
  public @Nullable Event event() {
    if (!events.hasSeveral()) {
      return events.isEmpty() ? null : events.first();
    }
    EventAttr attr = events.first().attr();
    long field = attr.samples(SampleField.IDENTIFIER) ? SampleField.IDENTIFIER : SampleField.ID;
    long at = locate(events.first(), field);
    return at < 0 ? events.first() : events.byId(window.wordAt(bytes, at));
  }

  /** In nanoseconds, or {@link #NO_TIME}. What the recorder made up at its start has time 0. */
  public long time() {
    long at = locate(SampleField.TIME);
    return at < 0 ? NO_TIME : window.wordAt(bytes, at);
  }

  /** The process that was running, or -1. */
  public int pid() {
    long at = locate(SampleField.TID);
    return at < 0 ? -1 : bytes.i32(at);
  }

  /** The thread that was running, or -1. */
  public int tid() {
    long at = locate(SampleField.TID);
    return at < 0 ? -1 : bytes.i32(at + 4);
  }

  /** The CPU, or -1. */
  public int cpu() {
    long at = locate(SampleField.CPU);
    return at < 0 ? -1 : bytes.i32(at);
  }

  /** An error, to be thrown, that names this record's place. */
  public MalformedException malformed(String problem) {
    return bytes.malformed(offset, problem);
  }

  Bytes bytes() {
    return bytes;
  }

  WordWindow window() {
    return window;
  }

  /** A copy of the whole record. */
  public byte[] toArray() {
    return bytes.toArray(offset, size());
  }

  long offset() {
    return offset;
  }

  int size() {
    return size;
  }

  /** Where the next record starts. */
  long end() {
    long payload = payloadSize();
    if (size < HEADER_SIZE || payload < 0) {
      // It was framed before, so the file has changed. A walk would stay here for ever.
      throw malformed("a record has lost its size");
    }
    return offset + size + payload;
  }

  long payloadSize() {
    return switch (type) {
      case RecordType.AUXTRACE -> bytes.u64(offset + HEADER_SIZE);
      case RecordType.TRACING_DATA -> (bytes.u32(offset + HEADER_SIZE) + 7) & ~7L;
      default -> 0;
    };
  }

  private int sampleIdSize() {
    if (type == RecordType.SAMPLE || !isFromKernel()) {
      return 0;
    }
    EventAttr attr = eventOrFirst().attr();
    return attr.has(EventAttr.SAMPLE_ID_ALL) ? wordBytes(attr, SampleField.SAMPLE_ID) : 0;
  }

  private boolean isFromKernel() {
    return type > 0 && type < RecordType.ATTR && !events.isEmpty();
  }

  private Event eventOrFirst() {
    Event event = event();
    return event == null ? events.first() : event;
  }

  private long locate(long field) {
    return isFromKernel() ? locate(eventOrFirst(), field) : -1;
  }

  /** Where one of the sample id's fields is, or -1. Samples start with them; others end so. */
  private long locate(Event event, long field) {
    EventAttr attr = event.attr();
    long at = 0;
    if (type == RecordType.SAMPLE) {
      at = 8L * events.layoutOf(event).indexOf(field);
    } else if (attr.samples(field) && attr.has(EventAttr.SAMPLE_ID_ALL)) {
      at = size - 8L - wordBytes(attr, fieldsAfter(field));
    }
    return at < HEADER_SIZE || at + 8 > size ? -1 : offset + at;
  }

  private static long fieldsAfter(long field) {
    if (field == SampleField.CPU) {
      return SampleField.IDENTIFIER;
    }
    return SampleField.SAMPLE_ID & -(field << 1);
  }

  private static int wordBytes(EventAttr attr, long fields) {
    return 8 * Long.bitCount(attr.sampleType() & fields);
  }
}
