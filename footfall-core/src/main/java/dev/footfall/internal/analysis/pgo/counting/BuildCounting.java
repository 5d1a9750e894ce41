package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;
import static java.util.Objects.requireNonNull;

import dev.footfall.internal.analysis.merged.BuildCounts;
import dev.footfall.internal.analysis.merged.Facts;
import dev.footfall.internal.analysis.merged.Identities;
import dev.footfall.internal.analysis.merged.Part;
import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.ScriptSource;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.ScriptMappings;
import dev.footfall.internal.analysis.trace.TraceCounts;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.internal.perfdata.script.ScriptFrame;
import dev.footfall.internal.perfdata.script.ScriptSample;
import dev.footfall.internal.symbols.Binary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Keeps in a merge what {@link MergedBranches} will need of an input. Thread-safe. */
public record BuildCounting(Identities identities, BuildWalkers walkers) {
  /** Joins a recording's pass. Run the result once the pass may run. */
  public Runnable join(Recording recording, Pass<CurrentSample> pass, Part part) {
    RecordingFeeder feeder = new RecordingFeeder(recording, SampleFilter.ALL, false);
    Supplier<List<BuildCounter>> counters =
        feeder.join(pass, () -> new BuildCounter(recording.image(), identities, walkers));
    feeder.chosenEvents().forEach(part.facts.pgoEvents::add);
    return () -> keep(counters.get(), !CountReader.hasEmulatedLoads(recording), part);
  }

  public void addTrace(TraceInput trace, Part part) {
    TraceCounts.count(trace, SampleFilter.ALL)
        .forEachBinary((file, linked) -> {
          Binary binary = requireNonNull(file.binary());
          BuildCounts counts = part.build(identities.buildOf(file));
          counts.paths.add(file.path());
          MergedBranches.move(
              linked,
              address -> binary.fileOffset(address) == -1 ? EXTERNAL : binary.fileOffset(address),
              counts.traced);
        });
    part.facts.pgoEvents.add(TraceInput.EVENT);
  }

  /** Only its mmap events tell in which binary an address of a {@code perf script} text is. */
  public void addScript(Bytes text, RecordingReader reader, Part part) {
    PerfScript script = new PerfScript(text, 1, reader.diagnostics());
    ScriptMappings mappings = new ScriptMappings(script, reader, (_, _) -> true);
    if (mappings.image().mappings().isEmpty()) {
      part.facts.add(Facts.Total.WITHOUT_ADDRESSES, 1);
      return;
    }
    BuildCounter counter = new BuildCounter(mappings.image(), identities, walkers);
    Pass<ScriptSource.View> pass =
        new Pass<>(new ScriptSource(script, mappings, SampleFilter.ALL), SampleFilter.ALL);
    Map<String, List<Mapping>> codeByPath = new HashMap<>();
    for (Mapping mapping : mappings.image().mappings()) {
      if (mapping.executable()) {
        codeByPath.computeIfAbsent(mapping.object().path(), _ -> new ArrayList<>()).add(mapping);
      }
    }
    pass.<Collector<ScriptSource.View>>add(
        null,
        () ->
            (sample, _) -> {
              counter.moveTo(sample.pid(), sample.fields().moment());
              count(sample.fields(), codeByPath, counter);
            });
    pass.run();
    keep(List.of(counter), true, part);
  }

  private static void count(
      ScriptSample sample, Map<String, List<Mapping>> codeByPath, BuildCounter counter) {
    if (sample.dataAddress() != 0) {
      counter.addLoad(sample.ip(), sample.dataAddress(), sample.repeats());
    }
    if (sample.branchCount() > 0) {
      for (ScriptFrame frame : sample.hasCallChain() ? sample.frames() : List.<ScriptFrame>of()) {
        if (!frame.inlined()) {
          counter.addFrame(addressOf(frame, codeByPath, counter));
        }
      }
      counter.addBranches(sample.branches(), sample.branchCount(), sample.repeats(), 1, false);
    } else if (sample.hasCallChain()) {
      counter.addHit(addressOf(sample.frames().getFirst(), codeByPath, counter), sample.repeats());
    } else if (sample.dataAddress() == 0 && sample.ip() != 0) {
      counter.addHit(sample.ip(), sample.repeats());
    }
  }

  /** In a call chain, most versions of perf print a file offset. */
  private static long addressOf(
      ScriptFrame frame, Map<String, List<Mapping>> codeByPath, BuildCounter counter) {
    if (counter.isUnmapped(frame.address())) {
      List<Mapping> mappings = codeByPath.getOrDefault(frame.file(), List.of());
      for (int i = 0; i < mappings.size(); i++) {
        long address = mappings.get(i).addressOf(frame.address());
        if (counter.shows(address, mappings.get(i))) {
          Collections.swap(mappings, 0, i); // the next frame is mostly of the same process
          return address;
        }
      }
    }
    return frame.address();
  }

  /** Where an input has branch stacks, its samples without one are left out: they tell far less. */
  private static void keep(List<BuildCounter> counters, boolean choseLoads, Part part) {
    boolean hasBranches = counters.stream().anyMatch(counter -> counter.branchSamples > 0);
    Facts facts = part.facts;
    for (BuildCounter counter : counters) {
      facts.add(Facts.Total.BRANCH_SAMPLES, counter.branchSamples);
      facts.add(
          hasBranches ? Facts.Total.PLAIN_SAMPLES_BESIDE_BRANCHES : Facts.Total.PLAIN_SAMPLES,
          counter.plainSamples);
      facts.add(Facts.Total.LOAD_SAMPLES, counter.loadSamples);
      facts.add(Facts.Total.SAMPLES_OF_OTHER_EVENTS, counter.ofOtherEvents);
      for (BuildLane lane : counter.lanes.values()) {
        BuildCounts counts = lane.finish(!hasBranches);
        if (counts.samples() > 0 || counts.loads.size() > 0 || counts.nearLoads.size() > 0) {
          part.build(lane.build).addAll(counts);
        }
      }
    }
    facts.add(
        Facts.Total.CHOSEN_LOADS, choseLoads && facts.get(Facts.Total.LOAD_SAMPLES) > 0 ? 1 : 0);
  }
}
