package dev.footfall.internal.analysis.script;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.TaskRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts a recording's header, mappings and tasks in perf's words. */
final class Descriptions {
  /** A record in words, and the thread that it is about. */
  record Described(int pid, int tid, String text) {}

  private Descriptions() {}

  static List<String> header(PerfData data) {
    Features features = data.features();
    List<String> lines = new ArrayList<>();
    add(lines, "hostname", features.text(Features.HOSTNAME));
    add(lines, "os release", features.text(Features.OS_RELEASE));
    add(lines, "perf version", features.text(Features.VERSION));
    add(lines, "arch", features.text(Features.ARCH));
    Bytes cpus = features.section(Features.NR_CPUS);
    if (cpus != null && cpus.contains(0, 2 * Integer.BYTES)) {
      add(lines, "nrcpus online", cpus.u32(Integer.BYTES));
      add(lines, "nrcpus avail", cpus.u32(0));
    }
    add(lines, "cpudesc", features.text(Features.CPU_DESCRIPTION));
    add(lines, "cpuid", features.text(Features.CPU_ID));
    List<String> command = features.commandLine();
    add(lines, "cmdline", command.isEmpty() ? null : String.join(" ", command) + " ");
    for (Event event : data.events()) {
      String fields = String.join("|", SampleField.names(event.attr().sampleType()));
      add(
          lines,
          "event",
          "name = %s, type = %d, { sample_period, sample_freq } = %d, sample_type = %s"
              .formatted(
                  event.name(),
                  event.attr().type(),
                  event.attr().samplePeriod(),
                  fields.toUpperCase(Locale.ROOT)));
    }
    return lines;
  }

  private static void add(List<String> lines, String key, @Nullable Object value) {
    if (value != null) {
      lines.add(key + " : " + value);
    }
  }

  static Described mapping(PerfRecord record) {
    MmapRecord mmap = MmapRecord.read(record);
    String range =
        (" " + mmap.pid() + "/" + mmap.tid())
            + (": ["
                + hex(mmap.start())
                + "("
                + hex(mmap.size())
                + ") @ "
                + hex(mmap.fileOffset()));
    String text =
        record.type() == RecordType.MMAP
            ? "PERF_RECORD_MMAP" + range + "]: " + (mmap.executable() ? "x" : "r")
            : "PERF_RECORD_MMAP2" + range + " " + detail(mmap, MmapRecord.Detail.read(record));
    return new Described(mmap.pid(), mmap.tid(), text + " " + mmap.path());
  }

  private static String detail(MmapRecord mmap, MmapRecord.Detail detail) {
    String file =
        mmap.buildId() != null
            ? "<" + mmap.buildId() + ">"
            : "%02x:%02x %s %s"
                .formatted(
                    detail.major(),
                    detail.minor(),
                    Long.toUnsignedString(detail.inode()),
                    Long.toUnsignedString(detail.generation()));
    return file + "]: " + detail.permissions();
  }

  static Described naming(PerfRecord record) {
    CommRecord comm = CommRecord.read(record);
    String kind = comm.exec() ? "PERF_RECORD_COMM exec: " : "PERF_RECORD_COMM: ";
    return new Described(
        comm.pid(), comm.tid(), kind + comm.name() + ":" + comm.pid() + "/" + comm.tid());
  }

  static Described task(PerfRecord record) {
    TaskRecord task = TaskRecord.read(record);
    return new Described(
        task.pid(),
        task.tid(),
        (record.type() == RecordType.FORK ? "PERF_RECORD_FORK" : "PERF_RECORD_EXIT")
            + ("(" + task.pid() + ":" + task.tid() + ")")
            + (":(" + task.parentPid() + ":" + task.parentTid() + ")"));
  }

  private static String hex(long value) {
    return value == 0 ? "0" : Text.hex(value);
  }
}
