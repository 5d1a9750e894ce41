package dev.footfall.internal.capture.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.image.MappingNotes;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.TaskRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CarryoverTest {
  private static final List<DeclaredEvent> EVENTS =
      List.of(
          new DeclaredEvent(
              "cpu-clock",
              new AttrBuilder(EventAttr.TYPE_SOFTWARE, 0)
                  .samples(SampleField.TID | SampleField.TIME)
                  .flags(EventAttr.SAMPLE_ID_ALL),
              List.of(1L)));

  private final Carryover carryover = new Carryover(EVENTS);
  private final ByteSink written = new ByteSink();
  private final RecordEncoder out = new RecordEncoder(EVENTS.getFirst(), written::bytes);
  private long time;

  @Test
  void nothingIsLeftOfProcessesThreadsAndFilesThatCameAndWent() {
    next().comm(new CommRecord(1, 1, "server", true));
    map(1, 0x1000, 0x1000, "/server");
    for (int id = 2; id < 2000; id += 2) {
      next().fork(new TaskRecord(id, 1, id, 1, false));
      next().comm(new CommRecord(id, id, "job", true));
      map(id, 0x1000, 0x1000, "/job" + id);
      next().exit(new TaskRecord(id, 1, id, 1, false));
      next().fork(new TaskRecord(1, 1, id + 1, 1, false));
      next().exit(new TaskRecord(1, 1, id + 1, 1, false));
      map(1, 0x8000, 0x1000, "/plugin" + id);
    }

    assertThat(carried())
        .containsExactly("note", "note", "1 server", "/server", "/plugin1998", "1 server");
  }

  @Test
  void aChildKeepsWhatItInheritedAfterItsParentHasChangedAndEnded() {
    next().comm(new CommRecord(1, 1, "server", true));
    map(1, 0x1000, 0x1000, "/server");
    map(1, 0x8000, 0x3000, "/partly covered");
    map(1, 0x9000, 0x1000, "/inherited");
    next().fork(new TaskRecord(2, 1, 2, 1, false));
    map(1, 0x8000, 0x3000, "/later");
    next().exit(new TaskRecord(1, 0, 1, 0, false));
    next().comm(new CommRecord(2, 2, "daemon", false));

    assertThat(carried())
        .filteredOn(record -> !record.equals("note"))
        .containsExactly(
            "1 server", "/server", "/partly covered", "/inherited", "fork", "2 daemon");
  }

  private RecordEncoder next() {
    time += TimeUnit.SECONDS.toNanos(1);
    return out.at(time);
  }

  private void map(int pid, long start, long size, String path) {
    MmapRecord mmap = new MmapRecord(pid, pid, start, size, 0, true, path, null);
    next().mmap(mmap);
    MappingNotes.write(MappingNote.of(mmap, time, MappingNote.Kind.UNOPENED, null), written);
  }

  private List<String> carried() {
    carryover.follow(written.toArray());
    Bytes records = Bytes.of("carried", carryover.records());
    LiveRecords reader = new LiveRecords(EVENTS);
    List<String> all = new ArrayList<>();
    for (long at = 0; at < records.size(); at += LiveRecords.sizeAt(records, at)) {
      PerfRecord record = reader.moveTo(records, at);
      all.add(
          switch (record.type()) {
            case RecordType.MMAP2 -> MmapRecord.read(record).path();
            case RecordType.COMM ->
                CommRecord.read(record).tid() + " " + CommRecord.read(record).name();
            case RecordType.FORK -> "fork";
            default -> "note";
          });
    }
    return all;
  }
}
