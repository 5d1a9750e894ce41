package dev.footfall.testing;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.internal.perfdata.script.ScriptSample;
import dev.footfall.internal.perfdata.script.Sideband;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Turns texts of branch and load samples into one recording, with an event for each kind. A sample
 * that names no process goes to the one that last mapped something.
 */
public final class ScriptConverter {
  private final RecordEncoder branches;
  private final RecordEncoder loads;
  private final SampleValues values = new SampleValues();
  private final Deque<Sideband> pending = new ArrayDeque<>();
  private long time;
  private int latestPid;

  private ScriptConverter(RecordEncoder branches, RecordEncoder loads) {
    this.branches = branches;
    this.loads = loads;
  }

  public static void convert(List<Path> texts, Path recording, Diagnostics diagnostics) {
    DeclaredEvent branches =
        new DeclaredEvent(
            "branches",
            attr().branches(AttrBuilder.BRANCH_ANY | AttrBuilder.BRANCH_USER),
            List.of(1L));
    DeclaredEvent loads = new DeclaredEvent("loads", attr().samples(SampleField.ADDR), List.of(2L));
    List<PerfScript> scripts =
        texts.stream().map(text -> new PerfScript(Bytes.open(text), 1, diagnostics)).toList();
    // perf script refuses to print branch stacks if an event lacks them.
    boolean hasLoads = scripts.stream().anyMatch(PerfScript::isDump);
    try (PerfDataWriter writer =
        new PerfDataWriter(recording, hasLoads ? List.of(branches, loads) : List.of(branches))) {
      ScriptConverter converter =
          new ScriptConverter(writer.encoder(branches), writer.encoder(loads));
      for (PerfScript script : scripts) {
        converter.pending.addAll(script.sideband());
        script.forEachSample(false, () -> converter::write);
        converter.writeSidebandBefore(Long.MAX_VALUE);
      }
    }
  }

  private static AttrBuilder attr() {
    return new AttrBuilder(EventAttr.TYPE_SOFTWARE, 0)
        .period(1)
        .flags(EventAttr.SAMPLE_ID_ALL | AttrBuilder.MMAP | AttrBuilder.MMAP2)
        .samples(SampleField.IDENTIFIER | SampleField.IP | SampleField.TID | SampleField.TIME);
  }

  private void write(ScriptSample sample) {
    writeSidebandBefore(sample.moment());
    values.at(sample.ip() < 0 ? CpuMode.KERNEL : CpuMode.USER, sample.ip());
    values.dataAddress(sample.dataAddress());
    long[] words = sample.branches();
    for (int at = 0; at < sample.branchCount() * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
      values.branch(words[at], words[at + 1], words[at + 2] == Sample.MISPREDICTED);
    }
    int pid = sample.task() == ScriptSample.NO_TASK ? latestPid : sample.task();
    for (long i = 0; i < sample.repeats(); i++) {
      (sample.dataAddress() == 0 ? branches : loads).at(++time).sample(pid, pid, values);
    }
  }

  private void writeSidebandBefore(long moment) {
    while (!pending.isEmpty() && pending.getFirst().moment() < moment) {
      branches.at(++time);
      switch (pending.removeFirst()) {
        case Sideband.Mmap mmap -> {
          latestPid = mmap.mmap().pid();
          branches.mmap(mmap.mmap());
        }
        case Sideband.Comm comm -> branches.comm(comm.comm());
        case Sideband.Fork fork -> branches.fork(fork.task());
      }
    }
  }
}
