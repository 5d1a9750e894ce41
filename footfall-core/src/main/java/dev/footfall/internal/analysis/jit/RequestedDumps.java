package dev.footfall.internal.analysis.jit;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.jitdump.JitRecord;
import dev.footfall.internal.jitdump.KeptDumps;
import dev.footfall.internal.perfdata.PerfData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The dumps that an earlier release's recorder asked runtimes for, and kept in the recording. */
final class RequestedDumps {
  private RequestedDumps() {}

  /** One for each process, by its id. */
  static Map<Integer, JitDump> of(PerfData recording, Diagnostics diagnostics) {
    Map<Integer, JitDump> dumps = new HashMap<>();
    Map<Integer, Diagnostics> damage = new HashMap<>();
    for (Bytes content : KeptDumps.of(recording, diagnostics)) {
      int pid = DumpNames.pidInAnyName(content.name());
      Diagnostics own = new Diagnostics();
      try {
        dumps.merge(pid, JitDump.read(content, own), RequestedDumps::completed);
      } catch (FootfallException e) {
        own.damage(e.getMessage() + "; its code stays unnamed");
      }
      damage.put(pid, own); // a map makes up for its dump's cut end
    }
    for (Diagnostics own : damage.values()) {
      own.messages().forEach(message -> diagnostics.damage(message.text()));
    }
    return dumps;
  }

  /**
   * V8 buffers its dump, so a signal costs the last functions, which are often the hottest. Its map
   * lists the same code in the same order, and is written line by line.
   */
  private static JitDump completed(JitDump dump, JitDump map) {
    JitRecord.Load last = null;
    for (JitRecord record : dump.records()) {
      // A recording may have the functions in the order in which samples first had them.
      if (record instanceof JitRecord.Load load && (last == null || load.time() >= last.time())) {
        last = load;
      }
    }
    if (last == null) {
      return map;
    }
    List<JitRecord> rest = new ArrayList<>();
    for (JitRecord record : map.records().reversed()) {
      if (record instanceof JitRecord.Load load) {
        if (load.address() == last.address() && load.size() == last.size()) {
          break;
        }
        rest.add(load.at(last.time()));
      }
    }
    if (rest.size() == map.records().size()) {
      return dump;
    }
    List<JitRecord> records = new ArrayList<>(dump.records());
    // An unwind record at the cut would be taken for the first of these.
    while (records.getLast() instanceof JitRecord.Unwind) {
      records.removeLast();
    }
    records.addAll(rest.reversed());
    return new JitDump(dump.content(), dump.header(), records);
  }
}
