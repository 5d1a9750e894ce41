package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.ScriptSource;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.ScriptMappings;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.internal.perfdata.script.ScriptFrame;
import dev.footfall.internal.perfdata.script.ScriptSample;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Feeds the samples of a {@code perf script} text to counters. */
final class ScriptFeeder {
  private final PerfScript script;
  private final ProfiledBinary target;
  private final RecordingReader reader;
  private final SampleFilter filter;
  private final ScriptMappings mappings;
  private final AtomicBoolean sawNoProcess = new AtomicBoolean();

  ScriptFeeder(
      PerfScript script, ProfiledBinary target, RecordingReader reader, SampleFilter filter) {
    this.script = script;
    this.target = target;
    this.reader = reader;
    this.filter = filter;
    mappings =
        new ScriptMappings(
            script, reader, (pid, mapping) -> isChosen(pid) && target.is(mapping.object()));
  }

  CodeImage image() {
    return mappings.image();
  }

  List<SampleCounter> count(Supplier<SampleCounter> newCounter) {
    ScriptSource source = new ScriptSource(script, mappings, filter);
    List<SampleCounter> counters = new ArrayList<>();
    for (Share share :
        new Pass<>(source, filter)
            .add(source.chosenEvents(), () -> new Share(newCounter.get()))
            .get()) {
      counters.add(share.counter);
    }
    if (sawNoProcess.get()) {
      warnOfSharedAddresses();
    }
    return counters;
  }

  private final class Share implements Collector<ScriptSource.View> {
    final SampleCounter counter;

    Share(SampleCounter counter) {
      this.counter = counter;
    }

    @Override
    public void collect(ScriptSource.View sample, long weight) {
      if (!sample.namesProcess() && !sawNoProcess.get()) {
        sawNoProcess.set(true);
      }
      counter.moveTo(sample.pid(), sample.fields().moment());
      count(sample.fields(), counter);
    }

    @Override
    public void leftOut(ScriptSource.View sample) {
      counter.filtered = PairCounts.sum(counter.filtered, sample.fields().repeats());
    }
  }

  private void count(ScriptSample sample, SampleCounter counter) {
    if (sample.dataAddress() != 0) {
      counter.addLoad(sample.ip(), sample.dataAddress(), sample.repeats());
    }
    if (sample.branchCount() > 0) {
      if (sample.hasCallChain() && counter.wantsChains(false)) {
        addChain(sample.frames(), counter);
      }
      counter.addBranches(sample.branches(), sample.branchCount(), sample.repeats(), 1, false);
    } else if (sample.hasCallChain()) {
      countLeaf(sample, counter);
    } else if (sample.dataAddress() == 0 && sample.ip() != 0) {
      counter.addHit(sample.ip(), sample.repeats());
    }
  }

  private void addChain(List<ScriptFrame> frames, SampleCounter counter) {
    for (int i = 0; i < frames.size(); i++) {
      ScriptFrame frame = frames.get(i);
      String file = frame.file();
      if (frame.inlined()) {
        continue; // the frame that holds it follows, with the same address
      }
      if (file == null || target.hasName(file)) {
        counter.addFrameOrOffset(frame.address());
      } else {
        counter.addFrame(frame.address());
      }
    }
  }

  private void countLeaf(ScriptSample sample, SampleCounter counter) {
    String file = sample.frames().getFirst().file();
    long leaf = sample.frames().getFirst().address();
    if (file != null && file.startsWith("/") && target.hasName(file) && !counter.isInTarget(leaf)) {
      long address = target.binary().linkAddress(leaf);
      counter.addLinkedHit(address == -1 ? BranchCounts.EXTERNAL : address, sample.repeats());
    } else {
      counter.addHit(leaf, sample.repeats());
    }
  }

  private boolean isChosen(int pid) {
    return filter.pids().isEmpty() || filter.pids().contains(pid);
  }

  private void warnOfSharedAddresses() {
    List<Mapping> others = new ArrayList<>();
    TreeMap<Long, Mapping> ours = new TreeMap<>();
    for (Mapping mapping : image().mappings()) {
      if (mapping.executable() && target.is(mapping.object())) {
        ours.put(mapping.start(), mapping);
      } else if (mapping.executable()) {
        others.add(mapping);
      }
    }
    for (Mapping other : others) {
      Map.Entry<Long, Mapping> below = ours.lowerEntry(other.end());
      if (below != null && below.getValue().end() > other.start()) {
        reader
            .diagnostics()
            .warn(
                script.name()
                    + ": its samples name no process, and "
                    + other.object().path()
                    + " ran at the same addresses as the binary; add pid to perf script's -F");
        return;
      }
    }
  }
}
