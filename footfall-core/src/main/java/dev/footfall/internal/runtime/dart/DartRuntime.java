package dev.footfall.internal.runtime.dart;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.AllocationProbe;
import dev.footfall.internal.runtime.Allocations;
import dev.footfall.internal.runtime.CostKinds;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.PlaceNumbers;
import dev.footfall.internal.symbols.Binary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dart's AOT snapshots. Their code needs no help, and has a place for probing allocations. */
public final class DartRuntime implements LanguageRuntime, AllocationProbe {
  @Override
  public AllocationProbe allocationProbe() {
    return this;
  }

  @Override
  public CostKinds costKinds() {
    return new CostKinds(
        List.of("dart::Compiler::", "dart::BackgroundCompiler::"),
        List.of(
            "dart::Scavenger",
            "dart::ParallelScavenger",
            "dart::GCMarker::",
            "dart::GCSweeper::",
            "dart::ConcurrentMarkTask::",
            "dart::ParallelMarkTask::",
            "dart::Heap::Collect"));
  }

  @Override
  public String name() {
    return DartSnapshot.PROBE_POINT;
  }

  @Override
  public boolean isNamed(String place) {
    return place.equals(name()) || place.equals("stub " + name());
  }

  @Override
  public String example() {
    return "footfall probe SNAPSHOT " + name();
  }

  @Override
  public long address(Binary binary, Isa isa) {
    return new DartSnapshot(binary, isa).probeAddress();
  }

  @Override
  public List<String> arguments(Binary binary, Isa isa) {
    return new DartSnapshot(binary, isa).probeArguments();
  }

  @Override
  public byte[] classes(Binary binary, Isa isa) {
    return new DartSnapshot(binary, isa).classes().encode();
  }

  @Override
  public int classesFeature() {
    return Features.DART_CLASSES;
  }

  @Override
  public @Nullable Allocations readHits(
      PerfData recording, List<Event> events, PlaceNumbers places, Diagnostics diagnostics) {
    return DartAllocations.find(recording, events, places, diagnostics);
  }
}
