package dev.footfall.internal.analysis.recording;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.perfdata.CgroupRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;

/** The paths of a recording's cgroups. The kernel never gives an id to a second one. */
public final class CgroupNames {
  private final LongObjectHashMap<String> paths = new LongObjectHashMap<>();

  void accept(PerfRecord record) {
    if (record.type() == RecordType.CGROUP) {
      CgroupRecord cgroup = CgroupRecord.read(record);
      paths.put(cgroup.id(), cgroup.path());
    }
  }

  /** Empty for 0, which is the id in a sample that has none. */
  public String pathOf(long id) {
    if (id == 0) {
      return "";
    }
    String path = paths.get(id);
    return path != null ? path : "[cgroup " + Long.toUnsignedString(id) + "]";
  }
}
