package dev.footfall.internal.perfdata;

/**
 * Where an event's samples have the fields that come before any of variable size. Each is the index
 * of a word of the record, or {@link #ABSENT}.
 */
final class SampleLayout {
  /** The header is at this index, so no field is. */
  static final int ABSENT = 0;

  final int id;
  final int ip;
  final int thread;
  final int time;
  final int dataAddress;
  final int cpu;
  final int period;

  /** What a sample without that field stands for. */
  final long fixedPeriod;

  private final EventAttr attr;
  private int words = 1;

  SampleLayout(EventAttr attr) {
    this.attr = attr;
    int identifier = next(SampleField.IDENTIFIER);
    ip = next(SampleField.IP);
    thread = next(SampleField.TID);
    time = next(SampleField.TIME);
    dataAddress = next(SampleField.ADDR);
    id = Math.max(identifier, next(SampleField.ID));
    next(SampleField.STREAM_ID);
    cpu = next(SampleField.CPU);
    period = next(SampleField.PERIOD);
    fixedPeriod = attr.has(EventAttr.FREQ) ? 1 : Math.max(1, attr.samplePeriod());
  }

  /** How many words these fields take, with the header. */
  int words() {
    return words;
  }

  /** The index of one of the {@link SampleField#SAMPLE_ID} fields that records are asked for. */
  int indexOf(long field) {
    if (field == SampleField.TIME) {
      return time;
    } else if (field == SampleField.IDENTIFIER) {
      return attr.samples(field) ? 1 : ABSENT;
    }
    return field == SampleField.ID ? id : field == SampleField.TID ? thread : cpu;
  }

  private int next(long field) {
    return attr.samples(field) ? words++ : ABSENT;
  }
}
